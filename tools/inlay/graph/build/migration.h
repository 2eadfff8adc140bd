/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows tasks from CPU to CPU in text without a task column. The kernel prints a banner only
 * where a CPU's task differs from its last one, so a CPU that ran one task never names it.
 */
#ifndef INLAY_GRAPH_BUILD_MIGRATION_H
#define INLAY_GRAPH_BUILD_MIGRATION_H

#include "graph/build/builder.h"

struct migration;

/* NULL if out of memory. */
struct migration *migration_new(struct builder *builder);
/* Accepts NULL. */
void migration_free(struct migration *migration);

/*
 * Takes events before the builder does, and puts their task on its CPU. Returns how many it took,
 * from @event on; *@ret has them with what is known of that task, until the next call. It looks
 * ahead as far as @end, and returns -EAGAIN if later events may matter, unless @now.
 */
int migration_place(struct migration *migration, const struct event *event, const struct event *end,
		    bool now, const struct event **ret);

#endif
