// SPDX-License-Identifier: GPL-2.0-only
/*
 * Only a task that has been seen inside a call is followed. The others appear in a switch only when
 * they happen to meet a traced one, so that their history has holes.
 */
#include "graph/build/sleeps.h"

#include <fnmatch.h>

struct sleeper {
	struct task task;
	bool on_target;
	enum period_state state; /* never PERIOD_WOKEN: the waker tells when that began */
	uint64_t since_ns; /* 0 if not known */
	struct waker waker; /* the latest since the task came onto a CPU */
	struct sleep last;
};

static struct sleeper *find_sleeper(const struct sleeps *sleeps, int pid)
{
	return map_get(&sleeps->sleepers, pid, 0);
}

/* *@ret is NULL for a task that is not followed. */
static int follow_task(struct builder *builder, int pid, struct sleeper **ret)
{
	struct sleeper *sleeper = find_sleeper(&builder->sleeps, pid);
	const struct task_state *task = sleeper || pid <= 0 ? NULL :
							      tasks_find(&builder->tasks, pid, 0);
	const struct call *call = task ? task->top : NULL;

	*ret = sleeper;
	if (!call)
		return 0;
	sleeper = calloc(1, sizeof(*sleeper));
	if (!sleeper || map_put(&builder->sleeps.sleepers, pid, 0, sleeper)) {
		free(sleeper);
		return -ENOMEM;
	}
	while (call->parent)
		call = call->parent;
	sleeper->task = (struct task){ pid, task->task.cpu, builder->queue.unknown_comm };
	sleeper->since_ns = max(call->frame.start_ns, builder->sleeps.whole_since_ns);
	*ret = sleeper;
	return 0;
}

static int tell_period(struct builder *builder, const struct sleeper *sleeper,
		       enum period_state state, uint64_t start_ns, uint64_t end_ns)
{
	struct task_period period = { state, start_ns, end_ns, sleeper->task.cpu };
	struct sink *sink = builder->sink;

	if (!sink->period || !sleeper->on_target || !start_ns || start_ns >= end_ns)
		return 0;
	if (state == PERIOD_WOKEN)
		period.waker = sleeper->waker;
	return sink->period(sink, &sleeper->task, &period);
}

static int end_period(struct builder *builder, struct sleeper *sleeper, uint64_t end_ns)
{
	uint64_t woken_ns = end_ns = max(end_ns, sleeper->since_ns);
	int err;

	if (sleeper->state == PERIOD_SLEEPING && sleeper->waker.kind)
		woken_ns = min(max(sleeper->waker.time_ns, sleeper->since_ns), end_ns);
	if (sleeper->state == PERIOD_SLEEPING)
		sleeper->last = (struct sleep){ woken_ns - sleeper->since_ns, end_ns - woken_ns,
						sleeper->waker };
	err = tell_period(builder, sleeper, sleeper->state, sleeper->since_ns, woken_ns);
	if (!err)
		err = tell_period(builder, sleeper, PERIOD_WOKEN, woken_ns, end_ns);
	sleeper->since_ns = end_ns;
	return err;
}

static int leave_cpu(struct builder *builder, const struct event *event)
{
	struct sleeper *sleeper;
	int err = follow_task(builder, event->pid, &sleeper);

	if (err || !sleeper)
		return err;
	sleeper->task.cpu = event->cpu;
	sleeper->task.comm = event->comm ?: sleeper->task.comm;
	sleeper->on_target = targets_include(&builder->targets, event);
	/* If it came back unseen, what was noted of it is void. */
	if (sleeper->state != PERIOD_RUNNING)
		sleeper->waker.kind = WAKER_UNKNOWN;
	else
		err = end_period(builder, sleeper, event->time_ns);
	sleeper->since_ns = event->time_ns;
	sleeper->state = event->flags & EVENT_ASLEEP ? PERIOD_SLEEPING : PERIOD_PREEMPTED;
	/* Only another CPU can be waking a task that then goes to sleep all the same. */
	if (sleeper->waker.cpu == event->cpu)
		sleeper->waker.kind = WAKER_UNKNOWN;
	if (event->flags & EVENT_DYING)
		sleeps_forget(&builder->sleeps, event->pid);
	return err;
}

static int come_back(struct builder *builder, const struct event *event)
{
	struct sleeper *sleeper = find_sleeper(&builder->sleeps, event->other_pid);
	struct task_state *task = tasks_find(&builder->tasks, event->other_pid, event->cpu);
	int err = 0;

	if (!sleeper)
		return 0;
	if (!sleeper->waker.comm && sleeper->waker.pid == event->pid)
		sleeper->waker.comm = event->comm;
	if (sleeper->state != PERIOD_RUNNING)
		err = end_period(builder, sleeper, event->time_ns);
	if (task && task->top && sleeper->state == PERIOD_SLEEPING)
		task->has_slept = true;
	sleeper->state = PERIOD_RUNNING;
	sleeper->since_ns = event->time_ns;
	sleeper->task.cpu = event->cpu;
	sleeper->waker = (struct waker){};
	return err;
}

int sleeps_switch(struct builder *builder, const struct event *event)
{
	int err;

	if (!builder->sleeps.enabled || builder->nr_gaps)
		return 0;
	err = leave_cpu(builder, event);
	return err ? err : come_back(builder, event);
}

/* Every wake-up passes through these, so they do not tell one from another. */
static bool only_wakes(const char *name)
{
	static const char *const patterns[] = {
		"try_to_wake_up*", "wake_up_*", "swake_up*", "*_wake_function*", "ttwu_*",
		"traceiter_*",	   "complete*", "pollwake*", "wake_up",
	};

	name += strspn(name, "_");
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	}
	return false;
}

/* Where an interrupt's own calls are not traced, the open ones are those of a bystander. */
static bool is_call_of(const struct call *call, enum waker_kind kind)
{
	if (kind == WAKER_HARDIRQ)
		return call->role.hardirq;
	return kind == WAKER_TASK || call->role.in_interrupt;
}

static const char *find_waking_function(const struct builder *builder, const struct event *event,
					enum waker_kind kind)
{
	const struct task_state *task = tasks_find(&builder->tasks, event->pid, event->cpu);

	for (const struct call *call = task ? task->top : NULL; call && is_call_of(call, kind);
	     call = call->parent) {
		if (!only_wakes(call->func->name))
			return call->func->name;
	}
	return NULL;
}

int sleeps_wakeup(struct builder *builder, const struct event *event)
{
	struct waker waker = { WAKER_TASK, event->cpu, .time_ns = event->time_ns };
	struct sleeper *sleeper;
	int err;

	if (!builder->sleeps.enabled || builder->nr_gaps)
		return 0;
	err = follow_task(builder, event->other_pid, &sleeper);
	if (err || !sleeper)
		return err;
	if (event->flags & (EVENT_HARDIRQ | EVENT_SOFTIRQ)) {
		waker.kind = event->flags & EVENT_HARDIRQ ? WAKER_HARDIRQ : WAKER_SOFTIRQ;
	} else {
		waker.pid = event->pid;
		waker.comm = event->comm;
	}
	waker.function = find_waking_function(builder, event, waker.kind);
	sleeper->waker = waker;
	return 0;
}

const struct sleep *sleeps_last(const struct sleeps *sleeps, const struct task_state *task)
{
	const struct sleeper *sleeper = find_sleeper(sleeps, task->task.pid);

	return sleeper ? &sleeper->last : NULL;
}

void sleeps_forget(struct sleeps *sleeps, int pid)
{
	free(map_remove(&sleeps->sleepers, pid, 0));
}

int sleeps_end_all(struct builder *builder, uint64_t time_ns)
{
	int err = 0;

	map_for_each(entry, &builder->sleeps.sleepers) {
		if (!err)
			err = end_period(builder, entry->value, time_ns);
	}
	sleeps_clear(&builder->sleeps);
	return err;
}

void sleeps_clear(struct sleeps *sleeps)
{
	map_for_each(entry, &sleeps->sleepers)
		free(entry->value);
	map_clear(&sleeps->sleepers);
}
