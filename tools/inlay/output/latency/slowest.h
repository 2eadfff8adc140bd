/* SPDX-License-Identifier: GPL-2.0-only */
/* The slowest calls: for each, a line that says how long, who, where and when, then its graph. */
#ifndef INLAY_OUTPUT_LATENCY_SLOWEST_H
#define INLAY_OUTPUT_LATENCY_SLOWEST_H

#include "analysis/latency/slowest.h"
#include "trace/info.h"
#include "util/io/writer.h"

/* @slowest must be sorted. */
void slowest_write(struct writer *out, const struct slowest *slowest,
		   const struct trace_info *info);

#endif
