// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/latency/slowest.h"

#include <errno.h>
#include <string.h>

#include "util/containers/array.h"

static int slowest_first(const void *left, const void *right)
{
	const struct slow_call *a = left, *b = right;

	if (a->total_ns != b->total_ns)
		return compare(b->total_ns, a->total_ns);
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

	free(calls[0].graph);
	for (size_t child = 1; child < slowest->count; child = 2 * hole + 1) {
		child += child + 1 < slowest->count && is_faster(&calls[child + 1], &calls[child]);
		if (!is_faster(&calls[child], call))
			break;
		calls[hole] = calls[child];
		hole = child;
	}
	calls[hole] = *call;
}

int slowest_offer(struct slowest *slowest, const struct task *task, const struct frame *frame,
		  const char *graph, size_t graph_len)
{
	bool full = slowest->count == slowest->limit;
	struct slow_call call = {
		.total_ns = frame->total_ns,
		.start_ns = frame->start_ns,
		.comm = task->comm,
		.pid = task->pid,
		.cpu = frame->cpu,
		.serial = slowest->nr_offered++,
		.graph_len = graph_len,
	};

	if (full && (!slowest->count || is_faster(&call, &slowest->calls[0])))
		return 0;
	if (!full && array_reserve(&slowest->calls, &slowest->capacity, slowest->count + 1))
		return -ENOMEM;
	call.graph = malloc(graph_len);
	if (!call.graph)
		return -ENOMEM;
	memcpy(call.graph, graph, graph_len);

	if (full)
		replace_fastest(slowest, &call);
	else
		append(slowest, &call);
	return 0;
}

void slowest_clear(struct slowest *slowest)
{
	for (size_t i = 0; i < slowest->count; i++)
		free(slowest->calls[i].graph);
	free(slowest->calls);
	*slowest = (struct slowest){};
}
