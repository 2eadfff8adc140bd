/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds each task's calls for as long as the passes may need to look ahead. Private to graph/. */
#ifndef INLAY_GRAPH_HOLDS_H
#define INLAY_GRAPH_HOLDS_H

#include "graph/emit.h"
#include "graph/filter.h"
#include "graph/sites.h"

struct holds {
	struct list all; /* the oldest first */
	size_t nr_calls;
	struct pool pool, calls;
	const char *unknown_comm;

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
/* Frees what @task's calls own, without a word to the sink. For after an error. */
void holds_abandon(struct holds *holds, struct task_state *task);

#endif
