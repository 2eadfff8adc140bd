// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/latency/histogram.h"

#include <errno.h>

#include "util/clock.h"
#include "util/compiler.h"

/* Not counting the first and the last, which take what lies outside. */
#define DEFAULT_BUCKETS 20

int histogram_init(struct histogram *histogram, const struct histogram_config *config)
{
	struct histogram_config full = *config;
	uint64_t nr_inner = DEFAULT_BUCKETS;

	if (full.range) {
		full.min = full.min ?: full.range;
		if (!full.max && (__builtin_mul_overflow(full.range, nr_inner, &full.max) ||
				  __builtin_add_overflow(full.max, full.min, &full.max)))
			full.max = UINT64_MAX;
		if (full.max <= full.min)
			return -EDOM;
		nr_inner = (full.max - full.min - 1) / full.range + 1;
		if (nr_inner > HISTOGRAM_MAX_BUCKETS)
			return -E2BIG;
	}
	*histogram = (struct histogram){
		.config = full,
		.unit_ns = full.nanoseconds ? 1 : NSEC_PER_USEC,
		.counts = calloc(nr_inner + 2, sizeof(*histogram->counts)),
		.nr_buckets = nr_inner + 2,
	};
	return histogram->counts ? 0 : -ENOMEM;
}

static size_t bucket_of(const struct histogram *histogram, uint64_t value)
{
	const struct histogram_config *config = &histogram->config;
	size_t last = histogram->nr_buckets - 1;

	if (!config->range)
		return value ? min((size_t)(64 - __builtin_clzll(value)), last) : 0;
	if (value < config->min)
		return 0;
	return value < config->max ? (value - config->min) / config->range + 1 : last;
}

void histogram_add(struct histogram *histogram, int64_t ns)
{
	histogram->counts[bucket_of(histogram, max(ns, 0) / histogram->unit_ns)]++;
	moments_add(&histogram->moments, ns);
}

uint64_t histogram_bucket_start(const struct histogram *histogram, size_t bucket)
{
	const struct histogram_config *config = &histogram->config;

	if (!bucket)
		return 0;
	if (!config->range)
		return 1ULL << (bucket - 1);
	if (bucket == histogram->nr_buckets - 1)
		return config->max;
	return config->min + (bucket - 1) * config->range;
}

void histogram_clear(struct histogram *histogram)
{
	free(histogram->counts);
	*histogram = (struct histogram){};
}
