/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds each task's calls for as long as the passes may need to look ahead. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_PENDING_H
#define INLAY_GRAPH_BUILD_PENDING_H

#include "graph/build/depth_limit.h"
#include "graph/passes/emit.h"
#include "graph/passes/filter.h"
#include "graph/passes/sites.h"

/* Past these, calls go to the sink although their top-level call is still open. */
#define MAX_HELD_BY_TASK (1 << 15)
#define MAX_HELD (1 << 18)

struct holds {
	struct list all; /* the oldest first */
	size_t nr_calls;
	struct pool pool, calls;
	const char *unknown_comm;

	struct depth_limit depth_limit;
	struct sites *sites;
	struct filter *filter; /* NULL if every call is shown, as the blank one then is */
	struct call blank;
	struct emitter emitter;
};

/* @holds must be zeroed, and needs holds_clear() even after a failure. */
int holds_init(struct holds *holds, const struct graph_config *config,
	       const struct trace_info *info, struct symbols *symbols, struct sink *sink,
	       struct graph_stats *stats);
void holds_clear(struct holds *holds);

/* Gives @task, which has none, a hold. @serial is that of the event at hand. */
int holds_start(struct holds *holds, struct task_state *task, uint64_t serial);

/* A blank call that counts towards @task's hold. NULL if out of memory. */
static inline struct call *holds_new_call(struct holds *holds, struct task_state *task)
{
	struct call *call = pool_get(&holds->calls, sizeof(*call));

	if (!call)
		return NULL;
	*call = holds->blank;
	task->hold->nr_calls++;
	holds->nr_calls++;
	return call;
}

/* Runs the passes over what @task holds, and hands it to the sink. Open calls stay open. */
int holds_release(struct holds *holds, struct task_state *task);
/* NULL if nothing is held. */
struct hold *holds_oldest(const struct holds *holds);

/* Releases what is past the limits, now that @task may hold more. */
static inline int holds_limit(struct holds *holds, struct task_state *task)
{
	int err = 0;

	if (likely(holds->nr_calls < MAX_HELD_BY_TASK))
		return 0;
	if (task->hold && task->hold->nr_calls >= MAX_HELD_BY_TASK)
		err = holds_release(holds, task);
	while (!err && holds->nr_calls >= MAX_HELD)
		err = holds_release(holds, holds_oldest(holds)->task);
	return err;
}

/* Frees what @task's calls own, without a word to the sink. For after an error. */
void holds_abandon(struct holds *holds, struct task_state *task);

#endif
