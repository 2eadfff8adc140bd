// SPDX-License-Identifier: GPL-2.0-only
#include "graph/holds.h"

#include <errno.h>

#include "graph/records.h"
#include "util/intern.h"

int holds_init(struct holds *holds, const struct graph_config *config,
	       const struct trace_info *info, struct symbols *symbols, struct sink *sink,
	       struct graph_stats *stats)
{
	list_init(&holds->all);
	holds->emitter.sink = sink;
	holds->emitter.calls = &holds->calls;
	holds->emitter.times = (struct times){ .config = config, .info = info, .stats = stats };
	holds->unknown_comm = intern("<...>");
	if (!holds->unknown_comm)
		return -ENOMEM;
	return sites_new(config, info, symbols, &holds->sites) ?:
								 filter_new(config, &holds->filter);
}

void holds_clear(struct holds *holds)
{
	sites_free(holds->sites);
	filter_free(holds->filter);
	pool_clear(&holds->emitter.frames);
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

struct call *holds_new_call(struct holds *holds, struct task_state *task)
{
	/* Copying this is faster than the string instruction that gcc uses to zero as much. */
	static const struct call zeroed;
	struct call *call = pool_get(&holds->calls, sizeof(*call));

	if (!call)
		return NULL;
	*call = zeroed;
	task->hold->nr_calls++;
	holds->nr_calls++;
	return call;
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
		err = sites_link(holds->sites, hold->roots);
		err = err ?: filter_apply(holds->filter, hold->roots);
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

static void free_records(struct call *first)
{
	call_for_each_child(call, first) {
		records_free(call->records);
		free_records(call->callees);
	}
}

void holds_abandon(struct task_state *task)
{
	free_records(task->hold ? task->hold->roots : outermost(task->top));
}
