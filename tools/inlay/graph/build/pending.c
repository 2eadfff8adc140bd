// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/pending.h"

#include <errno.h>

#include "graph/build/records.h"
#include "util/containers/intern.h"

int holds_init(struct holds *holds, const struct graph_config *config,
	       const struct trace_info *info, struct symbols *symbols, struct sink *sink,
	       struct graph_stats *stats)
{
	list_init(&holds->all);
	holds->depth_limit = (struct depth_limit){ .info = info, .symbols = symbols };
	holds->emitter.sink = sink;
	holds->emitter.calls = &holds->calls;
	times_init(&holds->emitter.times, config, info, stats);
	holds->unknown_comm = intern("<...>");
	if (!holds->unknown_comm)
		return -ENOMEM;
	if (!filter_takes_all(config) || sink->wants_evidence) {
		if (filter_new(config, &holds->filter))
			return -ENOMEM;
	} else {
		holds->blank = (struct call){ .flags = CALL_SHOWN | CALL_CHAIN_SHOWN | CALL_IN_ROOT,
					      .level = 1 };
	}
	return sites_new(config, info, symbols, &holds->sites);
}

void holds_clear(struct holds *holds)
{
	sites_free(holds->sites);
	filter_free(holds->filter);
	times_clear(&holds->emitter.times);
	pool_clear(&holds->emitter.frames);
	pool_clear(&holds->emitter.records);
	pool_clear(&holds->calls);
	pool_clear(&holds->pool);
}

static struct call *outermost(struct call *call)
{
	while (call && call->parent)
		call = call->parent;
	return call;
}

int holds_start(struct holds *holds, struct task_state *task, uint64_t serial)
{
	struct hold *hold = pool_get(&holds->pool, sizeof(*hold));

	if (!hold)
		return -ENOMEM;
	*hold = (struct hold){ .task = task, .roots = outermost(task->top), .serial = serial };
	list_append(&holds->all, &hold->node);
	task->hold = hold;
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

int holds_release(struct holds *holds, struct task_state *task)
{
	struct hold *hold = task->hold;
	int err = 0;

	if (!hold)
		return 0;
	if (!task->shown)
		task->task.comm = hold->comm ?: task->task.comm ?: holds->unknown_comm;

	hold->roots = put_in_order(hold->roots);
	if (hold->roots) {
		depth_limit_mark(&holds->depth_limit, hold->roots);
		err = sites_link(holds->sites, hold->roots);
		if (!err && holds->filter)
			err = filter_apply(holds->filter, hold->roots);
		err = err ?: emit_calls(&holds->emitter, task, &hold->roots);
	}
	if (err)
		return err;

	holds->nr_calls -= hold->nr_calls;
	list_remove(&hold->node);
	pool_put(&holds->pool, hold);
	task->hold = NULL;
	return 0;
}

struct hold *holds_oldest(const struct holds *holds)
{
	return list_empty(&holds->all) ? NULL : container_of(holds->all.next, struct hold, node);
}

static void free_records(struct pool *pool, struct call *first)
{
	call_for_each_child(call, first) {
		records_free(pool, call->records);
		free_records(pool, call->callees);
	}
}

void holds_abandon(struct holds *holds, struct task_state *task)
{
	free_records(&holds->emitter.records,
		     task->hold ? task->hold->roots : outermost(task->top));
}
