// SPDX-License-Identifier: GPL-2.0-only
/*
 * A call's self time is inner + callees * outer + its own work. Every kernel trace has functions
 * that do next to no work, so the cheapest leaves show the inner cost, and the cheapest callers
 * the outer one. Documentation/times.rst has the method and its limits.
 */
#include "graph/overhead.h"

#include <errno.h>
#include <math.h>

#include "util/arena.h"
#include "util/map.h"
#include "util/stats.h"

/* A function with more callees than this does too much between them to show the floor. */
#define MAX_CALLEES 3
#define MAX_GROUPS 8192
#define MAX_SAMPLES 128

/* A group with fewer calls has no typical time; it counts only if there are too few others. */
#define ENOUGH_CALLS 5
#define ENOUGH_GROUPS 8
#define FEWEST_GROUPS 3

/* The floor is not the very cheapest group, which may have been lucky, or in another context. */
#define FLOOR_QUANTILE 0.05
#define CHEAP_QUANTILE 0.25

/* The calls of one function that made the same number of traced calls. */
struct group {
	uint64_t nr_calls;
	uint32_t samples[MAX_SAMPLES]; /* a uniform choice among their self times */
};

struct overhead {
	struct map groups; /* by function and number of callees */
	struct arena arena;
	uint64_t random;
};

struct summary {
	double median;
	const struct group *group;
};

/* What a call with a given number of callees takes if it does no work. */
struct floor {
	double ns, error_ns;
};

int overhead_new(struct overhead **ret)
{
	struct overhead *overhead = calloc(1, sizeof(*overhead));

	if (!overhead)
		return -ENOMEM;
	*ret = overhead;
	return 0;
}

void overhead_free(struct overhead *overhead)
{
	if (!overhead)
		return;
	map_clear(&overhead->groups);
	arena_clear(&overhead->arena);
	free(overhead);
}

/* Reservoir sampling. Every n-th call would not do: workloads and page turns are periodic. */
static void group_add(struct overhead *overhead, struct group *group, uint32_t self_ns)
{
	uint64_t slot = group->nr_calls++;

	if (slot >= MAX_SAMPLES) {
		overhead->random = overhead->random * 6364136223846793005ULL + 1;
		slot = (overhead->random >> 32) * min(group->nr_calls, (uint64_t)UINT32_MAX) >> 32;
	}
	if (slot < MAX_SAMPLES)
		group->samples[slot] = self_ns;
}

int overhead_observe(struct overhead *overhead, const struct func_ref *func, int64_t self_ns,
		     uint32_t nr_callees)
{
	struct group *group;

	if (nr_callees > MAX_CALLEES || self_ns < 0 || self_ns > UINT32_MAX)
		return 0;

	group = map_get(&overhead->groups, map_key(func), nr_callees);
	if (unlikely(!group)) {
		if (overhead->groups.count >= MAX_GROUPS)
			return 0;
		group = arena_alloc(&overhead->arena, sizeof(*group));
		if (!group || map_put(&overhead->groups, map_key(func), nr_callees, group))
			return -ENOMEM;
	}
	group_add(overhead, group, (uint32_t)self_ns);
	return 0;
}

static size_t group_size(const struct group *group)
{
	return min(group->nr_calls, (uint64_t)MAX_SAMPLES);
}

static double group_median(const struct group *group)
{
	double values[MAX_SAMPLES];

	for (size_t i = 0; i < group_size(group); i++)
		values[i] = group->samples[i];
	return stats_median(values, group_size(group));
}

static size_t summarize(const struct overhead *overhead, uint32_t nr_callees, uint64_t least_calls,
			struct summary *summaries)
{
	size_t count = 0;

	map_for_each(entry, &overhead->groups) {
		const struct group *group = entry->value;

		if (entry->key2 == nr_callees && group->nr_calls >= least_calls)
			summaries[count++] = (struct summary){ group_median(group), group };
	}
	return count;
}

/*
 * Some costs fall on a few calls only, such as turning a page of the ring buffer. No median shows
 * them, but sums hold them. The cheap functions have too little work of their own to vary, so what
 * they take above their median is the tracer's. A delay that doubles a call is something else,
 * such as a hypervisor: that stays in, as uncertainty, and so does the scatter of the rest.
 */
static void add_occasional_costs(const struct summary *summaries, size_t count, double cheap_ns,
				 struct floor *floor)
{
	double excess = 0, scatter = 0, stalls = 0, nr_samples = 0;

	for (size_t i = 0; i < count; i++) {
		const struct group *group = summaries[i].group;
		double median = summaries[i].median;

		if (median > cheap_ns)
			continue;
		for (size_t j = 0; j < group_size(group); j++) {
			double above = group->samples[j] - median;

			if (above > median) {
				stalls += above;
			} else {
				excess += above;
				scatter += fabs(above);
			}
		}
		nr_samples += (double)group_size(group);
	}
	floor->ns += excess / nr_samples;
	floor->error_ns += (scatter + stalls) / nr_samples;
}

/* Returns 1, or 0 if too few functions were seen with @nr_callees. */
static int find_floor(const struct overhead *overhead, uint32_t nr_callees, struct floor *ret)
{
	size_t count = overhead->groups.count + 1;
	struct summary *summaries __cleanup(memory_release) = calloc(count, sizeof(*summaries));
	double *medians __cleanup(memory_release) = calloc(count, sizeof(*medians));
	double cheap_ns;

	if (!summaries || !medians)
		return -ENOMEM;

	count = summarize(overhead, nr_callees, ENOUGH_CALLS, summaries);
	if (count < ENOUGH_GROUPS)
		count = summarize(overhead, nr_callees, 1, summaries);
	if (count < FEWEST_GROUPS)
		return 0;

	for (size_t i = 0; i < count; i++)
		medians[i] = summaries[i].median;
	stats_sort(medians, count);
	cheap_ns = stats_quantile(medians, count, CHEAP_QUANTILE);

	ret->ns = stats_quantile(medians, count, FLOOR_QUANTILE);
	/* Where many functions agree there is a floor; a slope may go on below what was seen. */
	ret->error_ns = cheap_ns - ret->ns;
	add_occasional_costs(summaries, count, cheap_ns, ret);
	return 1;
}

int overhead_estimate(const struct overhead *overhead, struct tracer_cost *ret)
{
	struct tracer_cost best = {};
	struct floor leaf, caller;
	int found = find_floor(overhead, 0, &leaf);

	if (found < 0)
		return found;

	/* Work only adds time, so each number of callees gives an upper bound: take the least. */
	for (uint32_t callees = 1; found && callees <= MAX_CALLEES; callees++) {
		int err = find_floor(overhead, callees, &caller);
		double outer_ns;

		if (err < 0)
			return err;
		if (!err || caller.ns <= leaf.ns)
			continue;
		outer_ns = (caller.ns - leaf.ns) / callees;
		if (best.outer_ns > 0 && outer_ns >= best.outer_ns)
			continue;
		best.inner_ns = leaf.ns;
		best.outer_ns = outer_ns;
		best.error_ns = (caller.error_ns + (callees - 1) * leaf.error_ns) / callees;
	}
	*ret = best;
	return 0;
}
