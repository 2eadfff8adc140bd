/* SPDX-License-Identifier: GPL-2.0-only */
/* The tasks of which something is remembered. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_TASKS_H
#define INLAY_GRAPH_BUILD_TASKS_H

#include "graph/call.h"
#include "util/containers/list.h"
#include "util/containers/pool.h"

/* The calls of a task that no sink has seen yet. */
struct hold {
	struct list node; /* among all holds, the oldest first */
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
	struct hold *hold; /* NULL if nothing is held */
	uint64_t left_ns : 63; /* when a recorded switch took it off the CPU; 0 while it runs */
	bool parked : 1; /* it has no pid and has left its CPU, so that tasks_find() cannot find it */
};

/* A zeroed table is empty. */
struct tasks {
	struct task_state **buckets;
	size_t nr_buckets, count;
	struct pool pool;
};

/* @cpu matters only for the pids that stand for one task on each CPU. */
struct task_state *tasks_find(const struct tasks *tasks, int pid, unsigned int cpu);
/* Returns 0, -ENOMEM, or -E2BIG at MAX_LIVE_TASKS. */
int tasks_add(struct tasks *tasks, int pid, unsigned int cpu, struct task_state **ret);
/* tasks_find() must find no other task for @pid and @cpu. */
void tasks_identify(struct tasks *tasks, struct task_state *task, int pid, unsigned int cpu);
void tasks_park(struct tasks *tasks, struct task_state *task);
void tasks_remove(struct tasks *tasks, struct task_state *task);
/* @visit may remove the task that it is given. Stops at its first error. */
int tasks_for_each(struct tasks *tasks, int (*visit)(struct task_state *task, void *context),
		   void *context);
void tasks_clear(struct tasks *tasks);

#endif
