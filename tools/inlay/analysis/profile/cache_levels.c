// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/cache_levels.h"

#include <string.h>

#include "util/compiler.h"

/* By the first level and the last one. */
static const char *const level_names[MAX_CACHE_LEVELS][MAX_CACHE_LEVELS] = {
	{ "L1", "L1 or L2", "caches" },
	{ [1] = "L2", "L2 or last-level cache", "beyond L1" },
	{ [2] = "last-level cache", "last-level cache or memory" },
	{ [3] = "memory" },
};

/* The counters of what reaches each level. */
static const struct access_kind {
	const char *name, *counters[MAX_CACHE_LEVELS];
} access_kinds[] = {
	{ "loads", { "L1-dcache-loads", "L1-dcache-load-misses", "LLC-loads", "LLC-load-misses" } },
	{ "stores",
	  { "L1-dcache-stores", "L1-dcache-store-misses", "LLC-stores", "LLC-store-misses" } },
};

static int find_counter(const struct metric_set *metrics, const char *name)
{
	for_each_metric(i, metrics) {
		if (!strcmp(metrics->items[i].name, name))
			return (int)i;
	}
	return -1;
}

static struct cache_path find_path(const struct metric_set *metrics, const struct access_kind *kind)
{
	struct cache_path path = { kind->name };
	unsigned int first = 0;

	for (unsigned int level = 0; level < MAX_CACHE_LEVELS; level++) {
		int metric = find_counter(metrics, kind->counters[level]);

		if (metric >= 0) {
			path.levels[path.nr_levels++].metric = metric;
			first = level;
		}
		if (path.nr_levels)
			path.levels[path.nr_levels - 1].name = level_names[first][level];
	}
	return path;
}

struct cache_paths cache_find_paths(const struct metric_set *metrics)
{
	int references = find_counter(metrics, "cache-references");
	int misses = find_counter(metrics, "cache-misses");
	struct cache_paths paths = {};

	for (size_t i = 0; i < ARRAY_SIZE(access_kinds); i++) {
		struct cache_path path = find_path(metrics, &access_kinds[i]);

		if (path.nr_levels > 1)
			paths.items[paths.count++] = path;
	}
	/* These two name no level: they count the last one on Intel, L2 on AMD and L1 on Arm. */
	if (references >= 0 && misses >= 0)
		paths.items[paths.count++] = (struct cache_path){
			"cache references", { { "hits", references }, { "misses", misses } }, 2
		};
	return paths;
}

int cache_find_misses(const struct metric_set *metrics, const struct metric_value *values)
{
	static const char *const names[] = {
		"LLC-load-misses",	 "cache-misses",	   "LLC-store-misses",
		"L1-dcache-load-misses", "L1-dcache-store-misses", "L1-icache-load-misses",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int metric = find_counter(metrics, names[i]);

		if (metric >= 0 && values[metric].total > 0)
			return metric;
	}
	return -1;
}

bool cache_divide(const struct cache_path *path, const double *counts,
		  double shares[MAX_CACHE_LEVELS])
{
	double all = counts[path->levels[0].metric], deeper = 0;

	for (unsigned int i = path->nr_levels; i--;) {
		double reaching = counts[path->levels[i].metric];

		if (all <= 0 || reaching < deeper)
			return false;
		shares[i] = (reaching - deeper) / all;
		deeper = reaching;
	}
	return true;
}
