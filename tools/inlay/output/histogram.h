/* SPDX-License-Identifier: GPL-2.0-only */
/* A histogram of durations, laid out as "perf ftrace latency" does. */
#ifndef INLAY_OUTPUT_HISTOGRAM_H
#define INLAY_OUTPUT_HISTOGRAM_H

#include "profile/histogram.h"
#include "util/writer.h"

void histogram_write(struct writer *out, const struct histogram *histogram, bool hide_empty);

#endif
