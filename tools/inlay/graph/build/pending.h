/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps each task's calls until the passes can see enough of them. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_PENDING_H
#define INLAY_GRAPH_BUILD_PENDING_H

#include "graph/build/depth_limit.h"
#include "graph/passes/emit.h"
#include "graph/passes/filter.h"
#include "graph/passes/sites.h"
#include "graph/passes/tracepoints.h"

/* Past these, calls go to the sink although their top-level call is still open. */
#define MAX_PENDING_BY_TASK (1 << 15)
#define MAX_PENDING (1 << 18)
/* In place of both, where a call can only be judged when it is complete. */
#define MAX_PENDING_TO_CHOOSE (1 << 20)

/* The pending calls of all tasks, and the passes that they go through. */
struct pending_queue {
	struct list all; /* the oldest first */
	size_t nr_calls, max_by_task, max_calls;
	struct pool pool;
	const char *unknown_comm;

	struct depth_limit depth_limit;
	struct sites *sites;
	struct tracepoint_sites tracepoints; /* without symbols where their places cannot be told */
	bool has_tracepoints; /* some event was one of -e */
	struct chooser *chooser; /* may be NULL */
	struct filter *filter; /* NULL if every call is shown, as the blank one then is */
	struct call blank;
	struct emitter emitter;
};

/* @queue must be zeroed, and needs pending_clear() even after a failure. */
int pending_init(struct pending_queue *queue, const struct graph_config *config,
		 const struct trace_info *info, struct symbols *symbols, struct sink *sink,
		 struct graph_stats *stats);
void pending_clear(struct pending_queue *queue);

/* Starts the pending calls of @task, which has none. @serial is that of the event at hand. */
int pending_start(struct pending_queue *queue, struct task_state *task, uint64_t serial);

/* A blank call that counts towards the pending ones of @task. NULL if out of memory. */
static inline struct call *pending_new_call(struct pending_queue *queue, struct task_state *task)
{
	struct call *call = pool_get(&queue->emitter.calls, sizeof(*call));

	if (!call)
		return NULL;
	*call = queue->blank;
	task->pending->nr_calls++;
	queue->nr_calls++;
	return call;
}

/* Runs the passes over the pending calls of @task, and hands them to the sink. Open calls stay open. */
int pending_flush(struct pending_queue *queue, struct task_state *task);
/*
 * For a sink that cannot wait: flushes @pending. If a call in it cannot be judged yet, it counts as
 * having started at @serial instead, and so reaches the sink out of turn.
 */
int pending_hurry(struct pending_queue *queue, struct pending *pending, uint64_t serial);
/* NULL if nothing is pending. */
struct pending *pending_oldest(const struct pending_queue *queue);

/* Flushes what is past the limits, now that @task may have more. */
static inline int pending_limit(struct pending_queue *queue, struct task_state *task)
{
	int err = 0;

	if (likely(queue->nr_calls < MAX_PENDING_BY_TASK))
		return 0;
	if (task->pending && task->pending->nr_calls >= queue->max_by_task)
		err = pending_flush(queue, task);
	while (!err && queue->nr_calls >= queue->max_calls)
		err = pending_flush(queue, pending_oldest(queue)->task);
	return err;
}

/* Frees what @task's calls own, without a word to the sink. For after an error. */
void pending_abandon(struct pending_queue *queue, struct task_state *task);

#endif
