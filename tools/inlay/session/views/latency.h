/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay latency: a histogram of one function's durations, and its slowest calls. */
#ifndef INLAY_SESSION_VIEWS_LATENCY_H
#define INLAY_SESSION_VIEWS_LATENCY_H

#include "analysis/latency/histogram.h"
#include "session/options.h"

struct latency_options {
	const char *output;
	struct histogram_config buckets;
	uint64_t nr_slowest;
	bool hide_empty, srcline;
};

/* Measures the functions of -T. The buckets must be ones that histogram_init() takes. */
int latency_show(const struct latency_options *latency, struct session_options *options);

#endif
