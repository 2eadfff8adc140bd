/* SPDX-License-Identifier: GPL-2.0-only */
/* The state that the files which take in events share. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_BUILDER_H
#define INLAY_GRAPH_BUILD_BUILDER_H

#include "graph/build/annotations.h"
#include "graph/build/migration.h"
#include "graph/build/pending.h"
#include "graph/build/targets.h"
#include "graph/traits.h"

struct cpu_state {
	struct task_state
		*task; /* that was last seen here, unless it has been seen elsewhere since */
	uint64_t last_serial; /* of the latest event */
	uint64_t break_serial; /* when the task last came back into sight */
	int64_t slept_ns; /* before the task came back, and not yet given to a call */
	bool after_break; /* the task has made no call since */
	bool dying; /* the task will not run again once it leaves */
	bool in_gap; /* between EVENT_GAP and EVENT_LOST */
	bool suspect; /* the task outlived a loss elsewhere, and has not been seen since */
};

struct builder {
	const struct trace_info *info;
	struct sink *sink;
	struct graph_stats stats;
	uint64_t serial; /* of the event at hand */
	uint64_t durations_ns; /* of all calls so far */
	bool exits_only; /* until the first entry; the info changes a whole batch early */

	struct tasks tasks;
	struct cpu_state *cpus;
	size_t nr_cpus;
	unsigned int nr_gaps;
	struct migration *migration; /* NULL if the events name their tasks */

	struct holds holds;
	struct targets targets;
	struct traits traits;
	struct annotations annotations;
};

/* Reports that @event needs more than @limit of @what. Returns -E2BIG. */
int builder_past_limit(const struct builder *builder, const struct event *event, const char *what,
		       int limit);

/* calls.c: takes the entries, exits and leaves from *@next on, and stops at any other event. */
int build_calls(struct builder *builder, const struct event **next, const struct event *end);
int build_comment(struct builder *builder, const struct event *event);

/* schedule.c: which task runs where, and whose stack can still be trusted. */
int schedule_arrive(struct builder *builder, const struct event *event, struct task_state **ret);
/* @task comes back into sight on @cpu, and may have run elsewhere meanwhile. */
void schedule_break(struct builder *builder, struct task_state *task, struct cpu_state *cpu);
int schedule_switch(struct builder *builder, const struct event *event);
/* For EVENT_TASK_NEW and EVENT_TASK_END. */
int schedule_end_task(struct builder *builder, const struct event *event);
int schedule_gap(struct builder *builder, const struct event *event);
int schedule_loss(struct builder *builder, const struct event *event);
int schedule_end_all(struct builder *builder);
/* Three ways to free a CPU: its task ends, keeps its pid, or has none and is set aside. */
int schedule_drop(struct builder *builder, struct task_state *task);
int schedule_leave(struct builder *builder, unsigned int cpu);
void schedule_park(struct builder *builder, struct task_state *task);
/* Puts @task on the free CPU of @event. If it has no pid, it takes the event's. */
int schedule_move(struct builder *builder, struct task_state *task, const struct event *event);

/* The task that @event is of, which is thereby seen on its CPU. */
static inline int builder_task_of(struct builder *builder, const struct event *event,
				  struct task_state **ret)
{
	struct task_state *task = event->cpu < builder->nr_cpus ? builder->cpus[event->cpu].task :
								  NULL;

	if (unlikely(!task || task->task.pid != event->pid)) {
		int err = schedule_arrive(builder, event, ret);

		if (err)
			return err;
		task = *ret;
	}
	builder->cpus[event->cpu].last_serial = builder->serial;
	*ret = task;
	return 0;
}

#endif
