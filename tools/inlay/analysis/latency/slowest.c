// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/latency/slowest.h"

#include <errno.h>

#include "util/containers/array.h"
#include "util/containers/heap.h"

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
static bool is_faster(const void *a, const void *b)
{
	return slowest_first(a, b) > 0;
}

static const struct heap_type call_heap = { sizeof(struct slow_call), is_faster };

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
	if (full) {
		call_tree_free(slowest->calls[0].tree);
		heap_replace_first(&call_heap, slowest->calls, slowest->count, &call);
	} else {
		heap_add(&call_heap, slowest->calls, slowest->count++, &call);
	}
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
