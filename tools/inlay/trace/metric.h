/* SPDX-License-Identifier: GPL-2.0-only */
/* What a profile counts for each stack: time, calls, samples, or the events of a counter. */
#ifndef INLAY_TRACE_METRIC_H
#define INLAY_TRACE_METRIC_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define MAX_METRICS 14

enum metric_unit {
	UNIT_NS,
	UNIT_SAMPLES, /* or whatever else folded text counts */
	UNIT_CALLS, /* traced ones */
	UNIT_EVENTS, /* of a counter */
};

struct metric {
	const char *name;
	enum metric_unit unit;
	/* It comes from samples, which fall at random and in any frame, inlined or not. */
	bool sampled;
};

#define METRIC_TIME ((struct metric){ "time", UNIT_NS })
#define METRIC_CALLS ((struct metric){ "calls", UNIT_CALLS })
#define METRIC_SAMPLES ((struct metric){ "samples", UNIT_SAMPLES, .sampled = true })

/* The metrics of one profile. Values are kept in arrays of the same order. */
struct metric_set {
	struct metric
		items[MAX_METRICS]; /* the first counts what was recorded: calls, or samples */
	unsigned int count;
	unsigned int
		weight; /* the place of the one that a view shows if it has room for only one */
};

struct metric_value {
	int64_t self;
	int64_t total; /* with the callees */
};

#define for_each_metric(place, set) for (unsigned int(place) = 0; (place) < (set)->count; (place)++)

/* The place of the first metric in @unit, or -1. */
static inline int metric_find(const struct metric_set *set, enum metric_unit unit)
{
	for_each_metric(i, set) {
		if (set->items[i].unit == unit)
			return (int)i;
	}
	return -1;
}

/* The place of the metric @name, or -1. */
static inline int metric_named(const struct metric_set *set, const char *name)
{
	for_each_metric(i, set) {
		if (strcmp(set->items[i].name, name) == 0)
			return (int)i;
	}
	return -1;
}

#endif
