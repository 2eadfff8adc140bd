/* SPDX-License-Identifier: GPL-2.0-only */
/* Durations, counted in the buckets of "perf ftrace latency". */
#ifndef INLAY_ANALYSIS_LATENCY_HISTOGRAM_H
#define INLAY_ANALYSIS_LATENCY_HISTOGRAM_H

#include <stdbool.h>

#include "util/distribution.h"

#define HISTOGRAM_MAX_BUCKETS 10000

/* The numbers are in the histogram's unit. A zeroed configuration gives powers of two, in us. */
struct histogram_config {
	bool nanoseconds;
	uint64_t range; /* the width of linear buckets */
	uint64_t min; /* where they start; 0 for one range */
	uint64_t max; /* where they end; 0 for 20 ranges later */
};

struct histogram {
	struct histogram_config config; /* with the defaults filled in */
	uint64_t unit_ns;
	uint64_t *counts; /* the first bucket starts at 0, and the last has no end */
	size_t nr_buckets;
	struct moments moments;
};

/* Returns 0, -ENOMEM, or unreported: -EDOM if max is not above min, -E2BIG for too many buckets. */
int histogram_init(struct histogram *histogram, const struct histogram_config *config);
void histogram_add(struct histogram *histogram, int64_t ns);
/* The least value of @bucket, in the histogram's unit. */
uint64_t histogram_bucket_start(const struct histogram *histogram, size_t bucket);
/* Accepts a zeroed histogram, so it is usable as a guard. */
void histogram_clear(struct histogram *histogram);

#endif
