// SPDX-License-Identifier: GPL-2.0-only
/* Follows tasks from CPU to CPU, and drops the stacks that a loss may have changed. */
#include "graph/build/builder.h"

#include <errno.h>

#include "graph/build/stack.h"
#include "trace/limits.h"
#include "util/containers/array.h"

static int get_cpu(struct builder *builder, const struct event *event, struct cpu_state **ret)
{
	if (array_reserve(&builder->cpus, &builder->nr_cpus, event->cpu + 1))
		return -ENOMEM;
	*ret = &builder->cpus[event->cpu];
	return 0;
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

static int hold_open_calls(struct builder *builder, struct task_state *task)
{
	return task->top && !task->hold ? holds_start(&builder->holds, task, builder->serial) : 0;
}

static int end_task(struct task_state *task, void *context)
{
	struct builder *builder = context;
	struct cpu_state *cpu = cpu_running(builder, task);
	int err = hold_open_calls(builder, task);

	if (err)
		return err;
	stack_unwind(task, 0);
	err = holds_release(&builder->holds, task);
	if (err)
		return err;

	if (builder->sink->forget && task->task.comm)
		builder->sink->forget(builder->sink, &task->task);
	if (cpu)
		vacate(cpu);
	annotations_forget(&builder->annotations, task);
	if (builder->migration)
		migration_forget(builder->migration, task);
	tasks_remove(&builder->tasks, task);
	return 0;
}

/* Text does not say when a task ends, so one of which nothing is left to remember is let go. */
static int leave(struct builder *builder, struct cpu_state *cpu)
{
	struct task_state *task = cpu->task;

	if (!task)
		return 0;
	if (cpu->dying ||
	    (!task->top && !task->hold && !annotations_any_open(&builder->annotations, task)))
		return end_task(task, builder);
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

static int add_task(struct builder *builder, const struct event *event, int pid,
		    struct task_state **ret)
{
	int err = tasks_add(&builder->tasks, pid, event->cpu, ret);

	if (err != -E2BIG)
		return err;
	return builder_past_limit(builder, event, "live tasks", MAX_LIVE_TASKS);
}

static int put_on_cpu(struct builder *builder, struct task_state *task, const struct event *event)
{
	struct cpu_state *cpu = &builder->cpus[event->cpu], *from = cpu_running(builder, task);
	bool suspect = from && from->suspect;
	int err = hold_open_calls(builder, task);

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

int schedule_arrive(struct builder *builder, const struct event *event, struct task_state **ret)
{
	struct task_state *task;
	struct cpu_state *cpu;
	int err = get_cpu(builder, event, &cpu) ?: leave(builder, cpu);

	if (err)
		return err;
	task = tasks_find(&builder->tasks, event->pid, event->cpu);
	err = task ? 0 : add_task(builder, event, event->pid, &task);
	*ret = task;
	return err ?: put_on_cpu(builder, task, event);
}

int schedule_drop(struct builder *builder, struct task_state *task)
{
	return end_task(task, builder);
}

int schedule_leave(struct builder *builder, unsigned int cpu)
{
	return leave(builder, &builder->cpus[cpu]);
}

void schedule_park(struct builder *builder, struct task_state *task)
{
	vacate(&builder->cpus[task->task.cpu]);
	tasks_park(&builder->tasks, task);
}

int schedule_move(struct builder *builder, struct task_state *task, const struct event *event)
{
	struct cpu_state *from = cpu_running(builder, task);

	if (task->task.pid == PID_UNKNOWN) {
		if (from)
			vacate(from);
		tasks_identify(&builder->tasks, task, event->pid, event->cpu);
	}
	return put_on_cpu(builder, task, event);
}

/* The first banner of a stream names the task that was there so far. */
static int name_unknown_task(struct builder *builder, struct task_state *task,
			     const struct event *event)
{
	struct task_state *stale = tasks_find(&builder->tasks, event->pid, event->cpu);
	int err;

	/* A banner comes with the next task's first line, when this one may have moved on. */
	if (stale && builder->migration && migration_is_newer(builder->migration, stale, task)) {
		if (task->hold)
			task->hold->comm = event->comm;
		return end_task(task, builder);
	}
	err = stale ? end_task(stale, builder) : 0;
	if (err)
		return err;
	tasks_identify(&builder->tasks, task, event->pid, event->cpu);
	if (task->hold)
		task->hold->comm = event->comm;
	return 0;
}

int schedule_switch(struct builder *builder, const struct event *event)
{
	struct task_state *task;
	struct cpu_state *cpu;
	int err = get_cpu(builder, event, &cpu);

	if (!err && cpu->task && cpu->task->task.pid == PID_UNKNOWN && event->pid != PID_UNKNOWN)
		err = name_unknown_task(builder, cpu->task, event);
	if (err)
		return err;
	cpu->last_serial = builder->serial;
	if (!(event->flags & EVENT_HAS_TIME))
		return leave(builder, cpu);

	task = tasks_find(&builder->tasks, event->pid, event->cpu);
	if (task && task->top) {
		task->top->sleep_ns += cpu->task == task ? cpu->slept_ns : 0;
		task->left_ns = event->time_ns;
	}
	err = leave(builder, cpu);
	task = tasks_find(&builder->tasks, event->other_pid, event->cpu);
	if (err || !task || !task->top)
		return err;

	err = put_on_cpu(builder, task, event);
	if (task->left_ns && task->left_ns < event->time_ns)
		cpu->slept_ns = min(event->time_ns - task->left_ns, MAX_DURATION_NS);
	task->left_ns = 0;
	return err;
}

int schedule_end_task(struct builder *builder, const struct event *event)
{
	struct task_state *task = tasks_find(&builder->tasks, event->pid, event->cpu);

	return task ? end_task(task, builder) : 0;
}

int schedule_gap(struct builder *builder, const struct event *event)
{
	struct cpu_state *cpu;
	int err = get_cpu(builder, event, &cpu);

	if (err)
		return err;
	builder->nr_gaps += !cpu->in_gap;
	cpu->in_gap = true;
	return cpu->task ? end_task(cpu->task, builder) : 0;
}

struct loss {
	struct builder *builder;
	const struct cpu_state *cpu;
};

/* Any task may have run where the records are missing, unless it was seen elsewhere throughout. */
static int apply_loss(struct task_state *task, void *context)
{
	const struct loss *loss = context;
	struct builder *builder = loss->builder;
	struct cpu_state *cpu = cpu_running(builder, task);
	uint64_t gap_start = loss->cpu->last_serial;
	int err;

	/* An idle task never leaves its CPU. */
	if (task->task.pid == 0 && &builder->cpus[task->task.cpu] != loss->cpu)
		return 0;
	if (!cpu || cpu == loss->cpu || cpu->last_serial < gap_start)
		return end_task(task, builder);

	cpu->suspect = true;
	if (cpu->break_serial < gap_start || loss->cpu->in_gap)
		return 0;
	err = hold_open_calls(builder, task);
	if (!err && task->top)
		stack_disown(task);
	return err;
}

int schedule_loss(struct builder *builder, const struct event *event)
{
	struct loss loss = { .builder = builder };
	struct cpu_state *cpu;
	int err = get_cpu(builder, event, &cpu);

	if (err)
		return err;
	loss.cpu = cpu;
	err = tasks_for_each(&builder->tasks, apply_loss, &loss);
	builder->nr_gaps -= cpu->in_gap;
	cpu->in_gap = false;
	cpu->last_serial = builder->serial;
	return err;
}

int schedule_end_all(struct builder *builder)
{
	return tasks_for_each(&builder->tasks, end_task, builder);
}
