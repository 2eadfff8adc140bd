/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows tasks from CPU to CPU in text without a task column. The kernel prints a banner only
 * where a CPU's task differs from its last one, so a CPU that ran one task never names it.
 */
#ifndef INLAY_GRAPH_BUILD_MIGRATION_H
#define INLAY_GRAPH_BUILD_MIGRATION_H

#include "graph/build/tasks.h"

struct builder;
struct migration;

/* NULL if out of memory. */
struct migration *migration_new(struct builder *builder);
/* Accepts NULL. */
void migration_free(struct migration *migration);

/*
 * Takes each event before the builder does, and puts the task that it is of on its CPU. *@ret is
 * the event with what is known of that task, until the next call. The events up to @end are looked
 * at. Returns -EAGAIN if later ones may matter, unless @now.
 */
int migration_place(struct migration *migration, const struct event *event, const struct event *end,
		    bool now, const struct event **ret);
/* Whether @task has had a line since @other's last one. */
bool migration_is_newer(const struct migration *migration, const struct task_state *task,
			const struct task_state *other);
/* @task is about to be freed. */
void migration_forget(struct migration *migration, const struct task_state *task);

#endif
