// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/latency/slowest.h"

#include <errno.h>

#include "util/containers/array.h"

static int slowest_first(const void *left, const void *right)
{
	const struct slow_call *a = left, *b = right;

	if (a->tree->call->total_ns != b->tree->call->total_ns)
		return compare(b->tree->call->total_ns, a->tree->call->total_ns);
	return compare(a->serial, b->serial);
}

void slowest_sort(struct slowest *slowest)
{
	array_sort(slowest->calls, slowest->count, sizeof(*slowest->calls), slowest_first);
}

/* The calls are a heap, with the fastest at the front. */
static bool is_faster(const struct slow_call *a, const struct slow_call *b)
{
	return slowest_first(a, b) > 0;
}

static void append(struct slowest *slowest, const struct slow_call *call)
{
	size_t hole = slowest->count++;

	for (; hole && is_faster(call, &slowest->calls[(hole - 1) / 2]); hole = (hole - 1) / 2)
		slowest->calls[hole] = slowest->calls[(hole - 1) / 2];
	slowest->calls[hole] = *call;
}

static void replace_fastest(struct slowest *slowest, const struct slow_call *call)
{
	struct slow_call *calls = slowest->calls;
	size_t hole = 0;

	call_tree_free(calls[0].tree);
	for (size_t child = 1; child < slowest->count; child = 2 * hole + 1) {
		child += child + 1 < slowest->count && is_faster(&calls[child + 1], &calls[child]);
		if (!is_faster(&calls[child], call))
			break;
		calls[hole] = calls[child];
		hole = child;
	}
	calls[hole] = *call;
}

static int offer(struct call_collector *collector, struct task *task, struct call_tree **tree)
{
	struct slowest *slowest = container_of(collector, struct slowest, collector);
	const struct slow_call call = { *tree, slowest->nr_offered++ };
	bool full = slowest->count == slowest->limit;
	int counts = latency_counts(slowest->latency, call.tree->call);

	if (counts <= 0)
		return counts;
	if (full && is_faster(&call, &slowest->calls[0]))
		return 0;
	if (!full && array_reserve(&slowest->calls, &slowest->capacity, slowest->count + 1))
		return -ENOMEM;

	*tree = NULL;
	if (full)
		replace_fastest(slowest, &call);
	else
		append(slowest, &call);
	return 0;
}

struct sink *slowest_sink(struct slowest *slowest, struct latency *latency, uint64_t limit)
{
	*slowest = (struct slowest){ .latency = latency, .limit = limit };
	call_collector_init(&slowest->collector, offer);
	return latency_sink(latency, limit ? &slowest->collector.sink : NULL);
}

void slowest_clear(struct slowest *slowest)
{
	for (size_t i = 0; i < slowest->count; i++)
		call_tree_free(slowest->calls[i].tree);
	free(slowest->calls);
	call_collector_clear(&slowest->collector);
}
