// SPDX-License-Identifier: GPL-2.0-only
/*
 * A call's self time is inner + callees * outer + its own work. Every kernel trace has functions
 * that do next to no work, so the cheapest leaves show the inner cost, and the cheapest callers
 * the outer one. Documentation/times.rst has the method and its limits.
 */
#include "graph/passes/overhead.h"

#include <errno.h>
#include <math.h>

#include "util/containers/arena.h"
#include "util/containers/array.h"
#include "util/containers/map.h"
#include "util/stats.h"

/* A function with more callees than this does too much between them to show the floor. */
#define MAX_CALLEES 3
#define MAX_GROUPS 4096
#define MAX_SAMPLES 256

/* A group with fewer calls has no typical time; it counts only if there are too few others. */
#define ENOUGH_CALLS 5
#define ENOUGH_GROUPS 8
#define FEWEST_GROUPS 3

/* Places among the groups, cheapest first. The very cheapest may only have been lucky. */
#define FLOOR_PERCENT 5
#define ABOVE_FLOOR_PERCENT 15
#define CHEAP_PERCENT 50

/* A filter may leave no cheap function. Beyond so many times the measured cost, a floor is work. */
#define MOST_ERROR 3

/* The calls of one function that made the same number of traced calls. */
struct call_group {
	uint64_t nr_calls;
	uint32_t number; /* in the order of first calls */
	uint32_t samples[MAX_SAMPLES]; /* a uniform choice among their self times */
};

struct overhead {
	struct map groups; /* by function and number of callees */
	struct arena arena;
	uint64_t random;
};

struct group_summary {
	double median, scatter;
	const struct call_group *group;
};

/* What a call with a given number of callees usually takes if it does no work. */
struct floor {
	double ns, error_ns;
};

/* Sums over the cheap calls. */
struct extras {
	double usual_ns; /* what they would take if each took its median */
	double excess_ns, stalls_ns;
};

int overhead_new(struct overhead **ret)
{
	*ret = calloc(1, sizeof(**ret));
	return *ret ? 0 : -ENOMEM;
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
static void group_add(struct overhead *overhead, struct call_group *group, uint32_t self_ns)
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
	struct call_group *group;

	if (nr_callees > MAX_CALLEES || self_ns < 0 || self_ns > UINT32_MAX)
		return 0;
	group = map_get(&overhead->groups, map_key(func), nr_callees);
	if (unlikely(!group)) {
		if (overhead->groups.count >= MAX_GROUPS)
			return 0;
		group = map_get_or_new(&overhead->groups, map_key(func), nr_callees,
				       &overhead->arena, sizeof(*group));
		if (!group)
			return -ENOMEM;
		group->number = overhead->groups.count;
	}
	group_add(overhead, group, (uint32_t)self_ns);
	return 0;
}

static size_t group_size(const struct call_group *group)
{
	return min(group->nr_calls, (uint64_t)MAX_SAMPLES);
}

static struct group_summary summarize_group(const struct call_group *group)
{
	size_t size = group_size(group);
	double values[MAX_SAMPLES], median;

	for (size_t i = 0; i < size; i++)
		values[i] = group->samples[i];
	median = stats_median(values, size);
	for (size_t i = 0; i < size; i++)
		values[i] = fabs(values[i] - median);
	return (struct group_summary){ median, STATS_SIGMA_PER_MAD * stats_median(values, size),
				       group };
}

static int order_summaries(const void *left, const void *right)
{
	const struct group_summary *a = left, *b = right;

	/* The order of the table, which follows addresses, must not show in the result. */
	if (a->median == b->median)
		return compare(a->group->number, b->group->number);
	return compare(a->median, b->median);
}

static size_t summarize(const struct overhead *overhead, uint32_t nr_callees, uint64_t least_calls,
			struct group_summary *summaries)
{
	size_t count = 0;

	map_for_each(entry, &overhead->groups) {
		const struct call_group *group = entry->value;

		if (entry->key2 == nr_callees && group->nr_calls >= least_calls)
			summaries[count++] = summarize_group(group);
	}
	array_sort(summaries, count, sizeof(*summaries), order_summaries);
	return count;
}

/*
 * Some costs fall on a few calls only, such as turning a page of the ring buffer. No median shows
 * them, but sums hold them. The cheap functions have too little work of their own to vary, so what
 * they take above their median is the tracer's. A delay that doubles a call is something else,
 * such as a hypervisor: that stays in, as uncertainty.
 */
static void add_extras(const struct group_summary *summary, struct extras *extras)
{
	for (size_t i = 0; i < group_size(summary->group); i++) {
		double above = summary->group->samples[i] - summary->median;

		extras->usual_ns += summary->median;
		if (above > summary->median)
			extras->stalls_ns += above;
		else
			extras->excess_ns += above;
	}
}

/* Returns 1, or 0 if too few functions were seen with @nr_callees. */
static int find_floor(const struct overhead *overhead, uint32_t nr_callees, struct extras *extras,
		      struct floor *ret)
{
	struct group_summary *summaries __cleanup(memory_release) =
		calloc(overhead->groups.count + 1, sizeof(*summaries));
	size_t count, floor, above, nr_cheap;
	double scatter = 0;

	if (!summaries)
		return -ENOMEM;
	count = summarize(overhead, nr_callees, ENOUGH_CALLS, summaries);
	if (count < ENOUGH_GROUPS)
		count = summarize(overhead, nr_callees, 1, summaries);
	if (count < FEWEST_GROUPS)
		return 0;

	floor = count * FLOOR_PERCENT / 100;
	above = max(count * ABOVE_FLOOR_PERCENT / 100, floor + FEWEST_GROUPS - 1);
	nr_cheap = count * CHEAP_PERCENT / 100;
	for (size_t i = 0; i < nr_cheap; i++) {
		add_extras(&summaries[i], extras);
		scatter += summaries[i].scatter / (double)nr_cheap;
	}
	ret->ns = summaries[floor].median;
	/*
	 * Where several functions agree there is a floor; a slope may go on below what was seen. And
	 * a cost that varies among the calls of a function may vary as much among functions.
	 */
	ret->error_ns = summaries[above].median - ret->ns + scatter;
	return 1;
}

int overhead_estimate(const struct overhead *overhead, struct tracer_cost *ret)
{
	struct floor leaf = {}, caller, best = { INFINITY };
	struct extras extras = {};
	int found = find_floor(overhead, 0, &extras, &leaf);
	double scale;

	if (found < 0)
		return found;

	/* Work only adds time, so each number of callees gives an upper bound. One is the surest. */
	for (uint32_t callees = 1; found && callees <= MAX_CALLEES; callees++) {
		int err = find_floor(overhead, callees, &extras, &caller);

		if (err < 0)
			return err;
		if (!err || caller.ns <= leaf.ns)
			continue;
		caller.ns = (caller.ns - leaf.ns) / callees;
		caller.error_ns = (caller.error_ns + (callees - 1) * leaf.error_ns) / callees;
		if (caller.ns + caller.error_ns < best.ns)
			best = caller;
	}

	*ret = (struct tracer_cost){};
	if (isinf(best.ns) || !extras.usual_ns)
		return 0;
	scale = 1 + extras.excess_ns / extras.usual_ns;
	ret->inner_ns = scale * leaf.ns;
	ret->outer_ns = scale * best.ns;
	ret->error_ns = best.error_ns + (leaf.ns + best.ns) * extras.stalls_ns / extras.usual_ns;
	return 0;
}

int overhead_check(const struct overhead *overhead, struct tracer_cost *measured)
{
	double cost_ns = measured->inner_ns + measured->outer_ns, error_ns;
	struct tracer_cost seen;
	int err = overhead_estimate(overhead, &seen);

	if (err || !seen.outer_ns)
		return err;
	error_ns = seen.error_ns + fabs(seen.inner_ns + seen.outer_ns - cost_ns);
	measured->error_ns = fmax(measured->error_ns, fmin(error_ns, MOST_ERROR * cost_ns));
	return 0;
}
