/* SPDX-License-Identifier: GPL-2.0-only */
/* A histogram of durations, laid out as "perf ftrace latency" does. */
#ifndef INLAY_OUTPUT_LATENCY_HISTOGRAM_H
#define INLAY_OUTPUT_LATENCY_HISTOGRAM_H

#include "analysis/latency/histogram.h"
#include "util/io/writer.h"

void histogram_write(struct writer *out, const struct histogram *histogram, bool hide_empty);

#endif
