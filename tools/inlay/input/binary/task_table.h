/* SPDX-License-Identifier: GPL-2.0-only */
/* The tasks of a binary recording that are alive: their names, and what is pending for them. */
#ifndef INLAY_INPUT_BINARY_TASK_TABLE_H
#define INLAY_INPUT_BINARY_TASK_TABLE_H

#include <stdbool.h>

#include "util/containers/arena.h"
#include "util/containers/map.h"

/* No pid of a record is this. */
#define PID_FREE INT32_MIN

struct traced_task {
	int32_t pid; /* PID_FREE after task_table_remove(); the memory stays valid */
	int16_t depth; /* at which its next call would be */
	bool newborn; /* task_newtask made it, and no sched_process_fork has followed */
	bool dead; /* it was switched out for the last time */
	const char *comm; /* interned, or NULL */
	struct pending_sites *pending; /* NULL, or from malloc() */
	struct traced_task *next_free;
};

/* Zeroed, it is empty. */
struct task_table {
	struct map tasks;
	struct arena arena;
	struct traced_task *free_tasks;
};

/* Pid 0 is another task on each CPU. NULL if there is none. */
struct traced_task *task_table_find(const struct task_table *table, int32_t pid, unsigned int cpu);
/* @pid must not be in the table. NULL if out of memory. */
struct traced_task *task_table_add(struct task_table *table, int32_t pid, unsigned int cpu);
/* Not for pid 0. */
void task_table_remove(struct task_table *table, struct traced_task *task);
void task_table_clear(struct task_table *table);

#endif
