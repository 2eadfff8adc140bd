/* SPDX-License-Identifier: GPL-2.0-only */
/* Pairs each sleep of a traced task with the wake-up that ended it. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_SLEEPS_H
#define INLAY_GRAPH_BUILD_SLEEPS_H

#include "graph/build/builder.h"

/* Each of these takes the event of its name. A switch must be given before the stacks see it. */
int sleeps_switch(struct builder *builder, const struct event *event);
int sleeps_wakeup(struct builder *builder, const struct event *event);
/* The sleep that @task has just come back from, if task->has_slept. NULL if it is forgotten. */
const struct sleep *sleeps_last(const struct sleeps *sleeps, const struct task_state *task);

void sleeps_forget(struct sleeps *sleeps, int pid);
/* Ends each task's period at @time_ns, after which nothing is known, and forgets them all. */
int sleeps_end_all(struct builder *builder, uint64_t time_ns);
void sleeps_clear(struct sleeps *sleeps);

#endif
