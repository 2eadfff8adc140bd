// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/schedule.h"

#include <errno.h>

#include "graph/build/stack.h"
#include "trace/limits.h"
#include "util/containers/array.h"

/* NULL if out of memory. */
static struct cpu_state *cpu_of(struct builder *builder, const struct event *event)
{
	if (array_reserve(&builder->cpus, &builder->nr_cpus, event->cpu + 1))
		return NULL;
	return &builder->cpus[event->cpu];
}

static struct cpu_state *cpu_running(const struct builder *builder, const struct task_state *task)
{
	struct cpu_state *cpu = &builder->cpus[task->task.cpu];

	return cpu->task == task ? cpu : NULL;
}

static void vacate(struct cpu_state *cpu)
{
	cpu->task = NULL;
	cpu->slept_ns = 0;
	cpu->dying = cpu->suspect = false;
}

static int resume_open_calls(struct builder *builder, struct task_state *task)
{
	return task->top && !task->pending ? pending_start(&builder->queue, task, builder->serial) :
					     0;
}

int schedule_end(struct builder *builder, struct task_state *task)
{
	struct cpu_state *cpu = cpu_running(builder, task);
	int err = resume_open_calls(builder, task);

	if (err)
		return err;
	stack_unwind(task, 0);
	err = pending_flush(&builder->queue, task);
	if (err)
		return err;

	if (builder->sink->forget && task->task.comm)
		builder->sink->forget(builder->sink, &task->task);
	if (cpu)
		vacate(cpu);
	annotations_forget(&builder->annotations, task);
	if (builder->tracks)
		tracks_forget(builder->tracks, task);
	tasks_remove(&builder->tasks, task);
	return 0;
}

/* Text does not say when a task ends, so one of which nothing is left to remember is let go. */
int schedule_leave(struct builder *builder, struct cpu_state *cpu)
{
	struct task_state *task = cpu->task;

	if (!task)
		return 0;
	if (cpu->dying ||
	    (!task->top && !task->pending && !annotations_any_open(&builder->annotations, task)))
		return schedule_end(builder, task);
	vacate(cpu);
	return 0;
}

void schedule_break(struct builder *builder, struct task_state *task, struct cpu_state *cpu)
{
	if ((builder->nr_gaps || cpu->suspect) && !is_per_cpu(task->task.pid))
		stack_unwind(task, 0);
	cpu->after_break = true;
	cpu->break_serial = builder->serial;
}

static int put_on_cpu(struct builder *builder, struct task_state *task, const struct event *event)
{
	struct cpu_state *cpu = &builder->cpus[event->cpu], *from = cpu_running(builder, task);
	bool suspect = from && from->suspect;
	int err = resume_open_calls(builder, task);

	if (err)
		return err;
	if (from)
		vacate(from);
	cpu->task = task;
	cpu->suspect = suspect;
	task->task.cpu = event->cpu;
	schedule_break(builder, task, cpu);
	return 0;
}

int schedule_arrive(struct builder *builder, const struct event *event)
{
	struct cpu_state *cpu = cpu_of(builder, event);
	int err = cpu ? schedule_leave(builder, cpu) : -ENOMEM;
	struct task_state *task;

	if (err)
		return err;
	task = tasks_find(&builder->tasks, event->pid, event->cpu);
	if (!task && builder->tasks.count >= MAX_LIVE_TASKS)
		return builder_past_limit(builder, event, "live tasks", MAX_LIVE_TASKS);
	if (!task)
		task = tasks_add(&builder->tasks, event->pid, event->cpu);
	return task ? put_on_cpu(builder, task, event) : -ENOMEM;
}

void schedule_park(struct builder *builder, struct task_state *task)
{
	vacate(&builder->cpus[task->task.cpu]);
	tasks_identify(&builder->tasks, task, PID_UNKNOWN, task->task.cpu, true);
}

int schedule_move(struct builder *builder, struct task_state *task, const struct event *event)
{
	struct cpu_state *from = cpu_running(builder, task);

	if (task->task.pid == PID_UNKNOWN) {
		if (from)
			vacate(from);
		tasks_identify(&builder->tasks, task, event->pid, event->cpu, false);
	}
	return put_on_cpu(builder, task, event);
}

/* The first banner of a stream names the task that was there so far. */
static int name_unknown_task(struct builder *builder, struct task_state *task,
			     const struct event *event)
{
	struct task_state *stale = tasks_find(&builder->tasks, event->pid, event->cpu);
	int err;

	if (task->pending)
		task->pending->comm = event->comm;
	/* A banner comes with the next task's first line, when this one may have moved on. */
	if (stale && builder->tracks && tracks_is_newer(builder->tracks, stale, task))
		return schedule_end(builder, task);
	err = stale ? schedule_end(builder, stale) : 0;
	if (!err)
		tasks_identify(&builder->tasks, task, event->pid, event->cpu, false);
	return err;
}

int schedule_switch(struct builder *builder, const struct event *event)
{
	struct cpu_state *cpu = cpu_of(builder, event);
	struct task_state *task;
	int err;

	if (!cpu)
		return -ENOMEM;
	if (cpu->task && cpu->task->task.pid == PID_UNKNOWN && event->pid != PID_UNKNOWN) {
		err = name_unknown_task(builder, cpu->task, event);
		if (err)
			return err;
	}
	cpu->last_serial = builder->serial;
	if (!(event->flags & EVENT_HAS_TIME))
		return schedule_leave(builder, cpu);

	task = tasks_find(&builder->tasks, event->pid, event->cpu);
	if (task && task->top) {
		task->top->sleep_ns += cpu->task == task ? cpu->slept_ns : 0;
		task->left_ns = event->time_ns;
	}
	err = schedule_leave(builder, cpu);
	task = tasks_find(&builder->tasks, event->other_pid, event->cpu);
	if (err || !task || !task->top)
		return err;

	err = put_on_cpu(builder, task, event);
	if (task->left_ns && task->left_ns < event->time_ns)
		cpu->slept_ns = min(event->time_ns - task->left_ns, MAX_DURATION_NS);
	task->left_ns = 0;
	return err;
}

int schedule_gap(struct builder *builder, const struct event *event)
{
	struct cpu_state *cpu = cpu_of(builder, event);

	if (!cpu)
		return -ENOMEM;
	builder->nr_gaps += !cpu->in_gap;
	cpu->in_gap = true;
	return cpu->task ? schedule_end(builder, cpu->task) : 0;
}

/* Any task may have run where the records are missing, unless it was seen elsewhere throughout. */
static int apply_loss(struct builder *builder, struct task_state *task,
		      const struct cpu_state *losing)
{
	struct cpu_state *cpu = cpu_running(builder, task);
	uint64_t gap_start = losing->last_serial;
	int err;

	/* An idle task never leaves its CPU. */
	if (task->task.pid == 0 && &builder->cpus[task->task.cpu] != losing)
		return 0;
	if (!cpu || cpu == losing || cpu->last_serial < gap_start)
		return schedule_end(builder, task);

	cpu->suspect = true;
	if (cpu->break_serial < gap_start || losing->in_gap)
		return 0;
	err = resume_open_calls(builder, task);
	if (!err && task->top)
		stack_disown(task);
	return err;
}

int schedule_loss(struct builder *builder, const struct event *event)
{
	struct cpu_state *cpu = cpu_of(builder, event);

	if (!cpu)
		return -ENOMEM;
	tasks_for_each(task, &builder->tasks) {
		int err = apply_loss(builder, task, cpu);

		if (err)
			return err;
	}
	builder->nr_gaps -= cpu->in_gap;
	cpu->in_gap = false;
	cpu->last_serial = builder->serial;
	return tasks_shrink(&builder->tasks);
}

int schedule_end_all(struct builder *builder)
{
	tasks_for_each(task, &builder->tasks) {
		int err = schedule_end(builder, task);

		if (err)
			return err;
	}
	return tasks_shrink(&builder->tasks);
}
