/* SPDX-License-Identifier: GPL-2.0-only */
/* The tasks of which something is remembered. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_TASKS_H
#define INLAY_GRAPH_BUILD_TASKS_H

#include "graph/call.h"
#include "util/containers/list.h"
#include "util/containers/pool.h"

/* The calls of a task that no sink has seen yet. */
struct pending {
	struct list node; /* in the queue, the oldest first */
	struct task_state *task;
	struct call *roots; /* in the order of call.callees */
	const char *comm; /* the latest */
	uint64_t serial; /* of its first event */
	uint32_t nr_calls;
	uint32_t nr_roots;
};

struct task_state {
	struct task task;
	struct task_state *next; /* in its bucket */
	struct call *top; /* the innermost open call */
	struct frame *shown; /* the innermost frame that is open in the sink */
	struct pending *pending; /* NULL if nothing is pending */
	uint64_t left_ns : 62; /* when a recorded switch took it off the CPU; 0 while it runs */
	bool has_slept : 1; /* and has had no event since */
	bool parked : 1; /* it has no pid and has left its CPU, so that tasks_find() cannot find it */
};

/* A zeroed table is empty. It chains its tasks, as a struct map of MAX_LIVE_TASKS would add 300 MB. */
struct tasks {
	struct task_state **buckets;
	size_t nr_buckets, count;
	struct pool pool;
};

/* The body may remove the task at hand, but must not break. */
#define tasks_for_each(task, tasks)                                                 \
	for (size_t bucket = 0; bucket < (tasks)->nr_buckets; bucket++)             \
		for (struct task_state * (task) = (tasks)->buckets[bucket], *later; \
		     (task) && (later = (task)->next, true); (task) = later)

/* @cpu matters only for the pids that stand for one task on each CPU. */
struct task_state *tasks_find(const struct tasks *tasks, int pid, unsigned int cpu);
/* NULL if out of memory. */
struct task_state *tasks_add(struct tasks *tasks, int pid, unsigned int cpu);
/* Files @task anew. Unless it is @parked, tasks_find() must find no other for @pid and @cpu. */
void tasks_identify(struct tasks *tasks, struct task_state *task, int pid, unsigned int cpu,
		    bool parked);
void tasks_remove(struct tasks *tasks, struct task_state *task);
/* Each loss visits all tasks, and should not pay for those that are long gone. */
int tasks_shrink(struct tasks *tasks);
void tasks_clear(struct tasks *tasks);

#endif
