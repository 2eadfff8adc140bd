/* SPDX-License-Identifier: GPL-2.0-only */
/* Knows which task runs on which CPU, and whose stack a loss may have changed. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_SCHEDULE_H
#define INLAY_GRAPH_BUILD_SCHEDULE_H

#include "graph/build/builder.h"

/* Each of these takes the event of its name. */
int schedule_switch(struct builder *builder, const struct event *event);
int schedule_gap(struct builder *builder, const struct event *event);
int schedule_loss(struct builder *builder, const struct event *event);

/* Puts the task of @event on its CPU, in place of the one that was there. */
int schedule_arrive(struct builder *builder, const struct event *event);
/* Puts @task on the free CPU of @event. If it has no pid, it takes the event's. */
int schedule_move(struct builder *builder, struct task_state *task, const struct event *event);
/* @task comes back into sight on @cpu, and may have run elsewhere meanwhile. */
void schedule_break(struct builder *builder, struct task_state *task, struct cpu_state *cpu);
/* Frees @cpu. Its task can come back by its pid. */
int schedule_leave(struct builder *builder, struct cpu_state *cpu);
/* Frees the CPU of @task, which has no pid, and keeps its stack. */
void schedule_park(struct builder *builder, struct task_state *task);
/* Closes the calls of @task, and forgets it. */
int schedule_end(struct builder *builder, struct task_state *task);
int schedule_end_all(struct builder *builder);

/* Finds the task of @event, which is thereby seen on its CPU. */
static inline int schedule_task_of(struct builder *builder, const struct event *event,
				   struct task_state **ret)
{
	const struct task_state *task = event->cpu < builder->nr_cpus ?
						builder->cpus[event->cpu].task :
						NULL;

	if (unlikely(!task || task->task.pid != event->pid)) {
		int err = schedule_arrive(builder, event);

		if (err)
			return err;
	}
	builder->cpus[event->cpu].last_serial = builder->serial;
	*ret = builder->cpus[event->cpu].task;
	return 0;
}

#endif
