// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/pending.h"

#include <errno.h>

#include "util/containers/intern.h"

int pending_init(struct pending_queue *queue, const struct graph_config *config,
		 const struct trace_info *info, struct symbols *symbols, struct sink *sink,
		 struct graph_stats *stats)
{
	list_init(&queue->all);
	queue->depth_limit = (struct depth_limit){ .info = info, .symbols = symbols };
	queue->emitter = (struct emitter){ .sink = sink, .times = { config, info, stats } };
	queue->unknown_comm = intern("<...>");
	if (!queue->unknown_comm ||
	    chooser_new(config->selection, info, symbols, &stats->choice, &queue->chooser))
		return -ENOMEM;
	queue->max_by_task = config->selection->where ? MAX_PENDING_TO_CHOOSE : MAX_PENDING_BY_TASK;
	queue->max_calls = config->selection->where ? MAX_PENDING_TO_CHOOSE : MAX_PENDING;
	if (!filter_takes_all(config) || sink->wants_records) {
		queue->filter = filter_new(config, queue->chooser);
		if (!queue->filter)
			return -ENOMEM;
	} else {
		queue->blank.filter = (struct call_filter){ .level = 1,
							    .shown = true,
							    .chain_shown = true,
							    .selected = true,
							    .in_root = true };
	}
	/* In a filtered trace, an event may come from any callee that was left out. */
	if (!(info->content & TRACE_FILTERED))
		queue->tracepoints.symbols = symbols;
	return sites_new(config, info, symbols, &queue->sites);
}

void pending_clear(struct pending_queue *queue)
{
	sites_free(queue->sites);
	tracepoint_sites_clear(&queue->tracepoints);
	filter_free(queue->filter);
	chooser_free(queue->chooser);
	times_clear(&queue->emitter.times);
	pool_clear(&queue->emitter.frames);
	pool_clear(&queue->emitter.records);
	pool_clear(&queue->emitter.calls);
	pool_clear(&queue->pool);
}

static struct call *outermost(struct call *call)
{
	while (call && call->parent)
		call = call->parent;
	return call;
}

int pending_start(struct pending_queue *queue, struct task_state *task, uint64_t serial)
{
	struct pending *pending = pool_get(&queue->pool, sizeof(*pending));

	if (!pending)
		return -ENOMEM;
	*pending =
		(struct pending){ .task = task, .roots = outermost(task->top), .serial = serial };
	list_append(&queue->all, &pending->node);
	task->pending = pending;
	return 0;
}

/* Turns lists that start with the newest call into the order in which the calls were made. */
static struct call *put_in_order(struct call *newest)
{
	struct call *later = NULL;

	while (newest) {
		struct call *call = newest;

		newest = call->next;
		call->next = later;
		if (call->callees)
			call->callees = put_in_order(call->callees);
		later = call;
	}
	return later;
}

int pending_flush(struct pending_queue *queue, struct task_state *task)
{
	struct pending *pending = task->pending;
	int err = 0;

	if (!pending)
		return 0;
	if (!task->shown)
		task->task.comm = pending->comm ?: task->task.comm ?: queue->unknown_comm;

	pending->roots = put_in_order(pending->roots);
	if (pending->roots) {
		depth_limit_mark(&queue->depth_limit, pending->roots);
		err = sites_link(queue->sites, pending->roots);
		if (!err && queue->has_tracepoints && queue->tracepoints.symbols)
			err = tracepoint_sites_link(&queue->tracepoints, pending->roots);
		if (!err && queue->filter)
			err = filter_apply(queue->filter, &task->task, pending->roots);
		if (!err)
			err = emit_calls(&queue->emitter, task, &pending->roots);
	}
	if (err)
		return err;

	if (queue->chooser && !task->top)
		chooser_note_return(queue->chooser, &task->task);
	queue->nr_calls -= pending->nr_calls;
	list_remove(&pending->node);
	pool_put(&queue->pool, pending);
	task->pending = NULL;
	return 0;
}

int pending_hurry(struct pending_queue *queue, struct pending *pending, uint64_t serial)
{
	if (!queue->chooser || !chooser_waits_for(queue->chooser, pending->task->top))
		return pending_flush(queue, pending->task);
	pending->serial = serial;
	list_remove(&pending->node);
	list_append(&queue->all, &pending->node);
	return 0;
}

struct pending *pending_oldest(const struct pending_queue *queue)
{
	return list_empty(&queue->all) ? NULL : container_of(queue->all.next, struct pending, node);
}

static void free_records(struct call *first, struct pool *pool)
{
	call_for_each_child(call, first) {
		call_free_records(call, pool);
		free_records(call->callees, pool);
	}
}

void pending_abandon(struct pending_queue *queue, struct task_state *task)
{
	free_records(task->pending ? task->pending->roots : outermost(task->top),
		     &queue->emitter.records);
}
