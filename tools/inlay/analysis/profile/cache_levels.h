/* SPDX-License-Identifier: GPL-2.0-only */
/* What the counters of a profile can tell about where accesses to memory were served. */
#ifndef INLAY_ANALYSIS_PROFILE_CACHE_LEVELS_H
#define INLAY_ANALYSIS_PROFILE_CACHE_LEVELS_H

#include "trace/metric.h"

#define MAX_CACHE_LEVELS 4
#define MAX_CACHE_PATHS 3

/* The way of one kind of access. A level serves what reaches it and does not reach the next. */
struct cache_path {
	const char *name; /* such as "loads" */
	struct cache_level {
		const char *name;
		unsigned int metric; /* counts the accesses that reach it */
	} levels[MAX_CACHE_LEVELS];
	unsigned int nr_levels; /* at least 2 */
};

struct cache_paths {
	struct cache_path items[MAX_CACHE_PATHS];
	unsigned int count;
};

/* Levels that no recorded counter tells apart are one, such as "L2 or last-level cache". */
struct cache_paths cache_find_paths(const struct metric_set *metrics);
/* The place of the counter of the dearest misses among those with a total in @values, or -1. */
int cache_find_misses(const struct metric_set *metrics, const struct metric_value *values);
/*
 * Sets the share of each level from @counts, which are by metric. Returns false if nothing reaches
 * the first level, or more reach a level than the one before: each counter is sampled by itself.
 */
bool cache_divide(const struct cache_path *path, const double *counts,
		  double shares[MAX_CACHE_LEVELS]);

#endif
