// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/tracker.h"

#include <errno.h>

#include "capture/tracefs/tracing.h"
#include "capture/watch/interrupts.h"
#include "util/clock.h"
#include "util/containers/map.h"
#include "util/io/file.h"

/* Shorter ones would fill the history and explain nothing. Samples still show many of them. */
#define MIN_SPIN_NS (20 * NSEC_PER_USEC)
#define MIN_IDLE_INTERRUPT_NS (100 * NSEC_PER_USEC)

struct tracked_task {
	struct task_view view;
	bool is_known; /* else nothing of it has been seen since known_from_ns */
	struct interval state; /* the present one, which has no end yet; it holds its stack */
	uint64_t inlay_mark_ns; /* its CPU's inlay_ns when it became runnable there */
	/* A wake-up that came while it was still on its way to sleep has no event later on. */
	bool is_woken_early;

	uint64_t lock; /* a sleeping lock that it is trying to take */
	uint64_t spin_lock, spin_start_ns; /* any lock that it is spinning on */
};

struct tracked_cpu {
	struct tracked_task *current; /* NULL if not known */
	struct interrupt_nest nest;
	uint64_t inlay_ns; /* how long inlay has run on it, up to the last switch */
};

struct tracker {
	struct tracker_config config;
	uint64_t known_from_ns; /* no event since then is missing */
	struct map tasks; /* by pid, and for pid 0 by CPU */
	struct tracked_cpu cpus[];
};

int tracker_new(const struct tracker_config *config, struct tracker **ret)
{
	struct tracker *tracker =
		calloc(1, sizeof(*tracker) + config->nr_cpus * sizeof(*tracker->cpus));

	if (!tracker)
		return -ENOMEM;
	tracker->config = *config;
	tracker->known_from_ns = config->start_ns;
	*ret = tracker;
	return 0;
}

static void free_task(struct tracker *tracker, struct tracked_task *task)
{
	history_drop_stack(tracker->config.history, task->state.stack);
	history_drop_task(task->view.task);
	free(task);
}

void tracker_free(struct tracker *tracker)
{
	map_for_each(entry, &tracker->tasks)
		free_task(tracker, entry->value);
	map_clear(&tracker->tasks);
	free(tracker);
}

static void set_comm(struct tracked_task *task, const char comm[SPIKE_COMM_SIZE])
{
	memcpy(task->view.task->comm, comm, SPIKE_COMM_SIZE);
}

/* For a task that has run since before the watch, of which no event has told the name. */
static void look_up_comm(struct spike_task *task, unsigned int cpu)
{
	char *text __cleanup(memory_release) = NULL;
	ssize_t len;

	if (!task->pid) {
		snprintf(task->comm, sizeof(task->comm), "swapper/%hu", (unsigned short)cpu);
		return;
	}
	len = file_read_all(tracing_path("/proc/%d/comm", task->pid).text, &text);
	if (len > 0)
		snprintf(task->comm, sizeof(task->comm), "%.*s", (int)len - 1, text);
	else
		strcpy(task->comm, "<...>");
}

/* @comm may be NULL. */
static struct tracked_task *get_task(struct tracker *tracker, int32_t pid, unsigned int cpu,
				     const char *comm)
{
	struct tracked_task *task = map_get(&tracker->tasks, pid, pid ? 0 : cpu);

	if (!task) {
		task = calloc(1, sizeof(*task));
		if (!task)
			return NULL;
		task->state.task = task->view.task = history_new_task(pid);
		if (!task->view.task || map_put(&tracker->tasks, pid, pid ? 0 : cpu, task)) {
			free_task(tracker, task);
			return NULL;
		}
		task->view.task->is_inlay = idset_has(tracker->config.own_tids, pid);
		if (!comm)
			look_up_comm(task->view.task, cpu);
	}
	if (comm)
		set_comm(task, comm);
	return task;
}

const struct task_view *tracker_task(struct tracker *tracker, int32_t pid, unsigned int cpu)
{
	struct tracked_task *task = get_task(tracker, pid, cpu, NULL);

	return task ? &task->view : NULL;
}

static uint64_t inlay_time(const struct tracker *tracker, unsigned int number, uint64_t now_ns)
{
	const struct tracked_cpu *cpu = &tracker->cpus[number];
	const struct tracked_task *current = cpu->current;

	if (!current || !current->view.task->is_inlay)
		return cpu->inlay_ns;
	return cpu->inlay_ns + now_ns - current->state.start_ns;
}

/* The first event of a task tells what it has been doing all along. */
static void assume(struct tracker *tracker, struct tracked_task *task, enum interval_kind kind,
		   unsigned int cpu)
{
	if (task->is_known)
		return;
	task->is_known = true;
	task->state.kind = kind;
	task->state.cpu = cpu;
	task->state.start_ns = tracker->known_from_ns;
	task->inlay_mark_ns = 0;
}

static bool is_in(const struct tracked_task *task, enum interval_kind kind)
{
	return task->is_known && task->state.kind == kind;
}

static struct interval open_spin(const struct tracked_task *task, uint64_t now_ns)
{
	return (struct interval){ max(task->spin_start_ns, task->state.start_ns),
				  now_ns,
				  INTERVAL_SPINNING,
				  task->state.cpu,
				  task->view.task,
				  .lock = task->spin_lock };
}

static void keep_spin(struct tracker *tracker, const struct tracked_task *task, uint64_t now_ns)
{
	struct interval spin = open_spin(task, now_ns);

	if (spin.lock && spin.end_ns - spin.start_ns >= MIN_SPIN_NS)
		history_add(tracker->config.history, &spin);
}

/* Ends the present state, and starts one of @kind with the same stack. */
static void change_state(struct tracker *tracker, struct tracked_task *task,
			 enum interval_kind kind, unsigned int cpu, uint64_t now_ns)
{
	struct interval *state = &task->state;

	if (is_in(task, INTERVAL_RUNNABLE))
		task->view.lost_to_inlay_ns += inlay_time(tracker, state->cpu, now_ns) -
					       task->inlay_mark_ns;
	if (is_in(task, INTERVAL_RUNNING)) {
		struct tracked_cpu *own = &tracker->cpus[state->cpu];

		keep_spin(tracker, task, now_ns);
		own->inlay_ns = inlay_time(tracker, state->cpu, now_ns);
		own->current = NULL;
	}
	state->end_ns = now_ns;
	if (task->is_known && state->start_ns < now_ns)
		history_add(tracker->config.history, state);

	task->is_known = true;
	*state = (struct interval){ now_ns, 0, kind, cpu, task->view.task, state->stack };
	if (kind == INTERVAL_BLOCKED)
		state->lock = task->lock;
	if (kind == INTERVAL_RUNNABLE)
		task->inlay_mark_ns = inlay_time(tracker, cpu, now_ns);
}

static void set_stack(struct tracker *tracker, struct tracked_task *task,
		      const struct stack_ref *stack)
{
	history_drop_stack(tracker->config.history, task->state.stack);
	task->state.stack = stack;
}

static void start_running(struct tracker *tracker, struct tracked_task *task, unsigned int cpu,
			  uint64_t now_ns)
{
	change_state(tracker, task, INTERVAL_RUNNING, cpu, now_ns);
	set_stack(tracker, task, NULL);
	task->is_woken_early = false;
	tracker->cpus[cpu].current = task;
}

static void forget_state(struct tracker *tracker, struct tracked_task *task, uint64_t now_ns)
{
	change_state(tracker, task, INTERVAL_BLOCKED, 0, now_ns);
	set_stack(tracker, task, NULL);
	task->is_known = task->is_woken_early = false;
	task->lock = task->spin_lock = task->state.lock = 0;
}

/* The task in which @event happened. NULL if out of memory. */
static struct tracked_task *get_current(struct tracker *tracker, const struct watch_event *event)
{
	struct tracked_cpu *cpu = &tracker->cpus[event->cpu];
	struct tracked_task *task;

	if (cpu->current && cpu->current->view.task->pid == event->pid)
		return cpu->current;
	task = get_task(tracker, event->pid, event->cpu,
			event->type == WATCH_SWITCH ? event->comm : NULL);
	/* The kernel tells of a switch a moment before it makes it. */
	if (!task || (cpu->current && event->type != WATCH_SWITCH))
		return task;
	if (cpu->current)
		forget_state(tracker, cpu->current, event->time_ns);
	if (task->is_known)
		start_running(tracker, task, event->cpu, event->time_ns);
	assume(tracker, task, INTERVAL_RUNNING, event->cpu);
	cpu->current = task;
	return task;
}

static int get_stack(struct tracker *tracker, const struct watch_event *event,
		     const struct stack_ref **ret)
{
	*ret = NULL;
	if (!event->nr_sites)
		return 0;
	*ret = history_get_stack(tracker->config.history, event->sites, event->nr_sites,
				 event->time_ns);
	return *ret ? 0 : -ENOMEM;
}

static int describe_interrupt(struct tracker *tracker, const struct handler *handler,
			      uint64_t now_ns, struct interrupt *ret)
{
	*ret = (struct interrupt){ handler->kind, handler->name };
	if (!handler->callback)
		return 0;
	ret->callback = live_symbols_site(tracker->config.symbols, handler->callback, now_ns);
	return ret->callback ? 0 : -ENOMEM;
}

/* Returns 1 if the CPU is in an interrupt, which *@ret then describes up to @now_ns. */
static int open_interrupt(struct tracker *tracker, unsigned int number, uint64_t now_ns,
			  struct interval *ret)
{
	const struct tracked_cpu *cpu = &tracker->cpus[number];
	struct handler handler;

	if (!cpu->nest.depth || !cpu->current)
		return 0;
	handler = interrupt_nest_busiest(&cpu->nest, now_ns);
	*ret = (struct interval){ cpu->nest.levels[0].start_ns, now_ns, INTERVAL_INTERRUPTED,
				  number, cpu->current->view.task };
	if (!ret->task->pid && now_ns - ret->start_ns < MIN_IDLE_INTERRUPT_NS)
		return 0;
	return describe_interrupt(tracker, &handler, now_ns, &ret->interrupt) ? -ENOMEM : 1;
}

static int end_interrupt(struct tracker *tracker, unsigned int cpu, uint64_t now_ns)
{
	struct interval interval;
	int found = open_interrupt(tracker, cpu, now_ns, &interval);

	if (found > 0)
		history_add(tracker->config.history, &interval);
	tracker->cpus[cpu].nest.depth = 0;
	return min(found, 0);
}

static int leave_cpu(struct tracker *tracker, struct tracked_task *task,
		     const struct watch_event *event)
{
	const struct stack_ref *stack;
	bool sleeps = event->state != LEAVES_RUNNABLE;
	/* With PREEMPT_RT, a softirq can be preempted. */
	int err = end_interrupt(tracker, event->cpu, event->time_ns);

	if (err)
		return err;
	set_comm(task, event->comm);
	change_state(tracker, task, sleeps ? INTERVAL_BLOCKED : INTERVAL_RUNNABLE, event->cpu,
		     event->time_ns);
	if (event->state == LEAVES_DEAD) {
		free_task(tracker,
			  map_remove(&tracker->tasks, event->pid, event->pid ? 0 : event->cpu));
		return 0;
	}
	err = get_stack(tracker, event, &stack);
	set_stack(tracker, task, stack);
	return err;
}

static int add_switch(struct tracker *tracker, struct tracked_task *current,
		      const struct watch_event *event)
{
	struct tracked_task *next;
	int err = leave_cpu(tracker, current, event);

	if (err)
		return err;
	next = get_task(tracker, event->other_pid, event->cpu, event->other_comm);
	if (!next)
		return -ENOMEM;
	assume(tracker, next, INTERVAL_RUNNABLE, event->cpu);
	if (is_in(next, INTERVAL_BLOCKED) && next->is_woken_early) {
		next->state.kind = INTERVAL_RUNNABLE;
		next->state.cpu = event->cpu;
		next->inlay_mark_ns = inlay_time(tracker, event->cpu, event->time_ns);
	}
	start_running(tracker, next, event->cpu, event->time_ns);
	return 0;
}

static int add_waking(struct tracker *tracker, struct tracked_task *current,
		      struct tracked_task *task, const struct watch_event *event)
{
	struct interval *state = &task->state;
	const struct stack_ref *stack;
	int err = 0;

	assume(tracker, task, INTERVAL_BLOCKED, event->other_cpu);
	if (!is_in(task, INTERVAL_BLOCKED)) {
		task->is_woken_early = is_in(task, INTERVAL_RUNNING);
		return 0;
	}
	/* In an interrupt, the current task is only a bystander. */
	if (event->context) {
		struct handler handler = interrupt_nest_innermost(&tracker->cpus[event->cpu].nest,
								  event->context);

		err = describe_interrupt(tracker, &handler, event->time_ns, &state->interrupt);
	} else {
		state->waker = current->view.task;
	}
	if (!err)
		err = get_stack(tracker, event, &stack);
	if (err)
		return err;
	state->waker_stack = stack;
	change_state(tracker, task, INTERVAL_RUNNABLE, event->other_cpu, event->time_ns);
	history_drop_stack(tracker->config.history, stack);
	return 0;
}

static void add_new_task(struct tracker *tracker, struct tracked_task *parent,
			 struct tracked_task *task, const struct watch_event *event)
{
	task->view.task->is_inlay |= parent->view.task->is_inlay;
	assume(tracker, task, INTERVAL_UNBORN, event->other_cpu);
	if (is_in(task, INTERVAL_UNBORN))
		task->state.waker = parent->view.task;
	change_state(tracker, task, INTERVAL_RUNNABLE, event->other_cpu, event->time_ns);
}

/* An event that one task causes, and that is about another. */
static int add_task_event(struct tracker *tracker, struct tracked_task *current,
			  const struct watch_event *event)
{
	struct tracked_task *task;

	if (!event->other_pid ||
	    (event->type != WATCH_RENAME && event->other_cpu >= tracker->config.nr_cpus))
		return 0;
	task = get_task(tracker, event->other_pid, 0, event->other_comm);
	if (!task)
		return -ENOMEM;
	if (event->type == WATCH_WAKING)
		return add_waking(tracker, current, task, event);
	if (event->type == WATCH_NEW_TASK)
		add_new_task(tracker, current, task, event);
	else if (event->type == WATCH_MIGRATION && is_in(task, INTERVAL_RUNNABLE))
		change_state(tracker, task, INTERVAL_RUNNABLE, event->other_cpu, event->time_ns);
	return 0;
}

/* The wait for a mutex or an rwsem may hold one for the spinlock within it. */
static void add_lock_event(struct tracker *tracker, struct tracked_task *task,
			   const struct watch_event *event)
{
	bool waits = event->type == WATCH_LOCK_WAIT;
	bool spins = waits && event->lock_flags & LOCK_FLAG_SPIN;

	if (event->address == task->spin_lock && !spins) {
		keep_spin(tracker, task, event->time_ns);
		task->spin_lock = 0;
	} else if (spins && !task->spin_lock) {
		task->spin_lock = event->address;
		task->spin_start_ns = event->time_ns;
	}
	if (waits && (!spins || event->lock_flags & LOCK_FLAG_MUTEX))
		task->lock = event->address;
	else if (!waits && event->address == task->lock)
		task->lock = 0;
}

/* A task that has not been seen since the loss before may have ended then, and is dropped. */
static int forget_all_states(struct tracker *tracker, uint64_t now_ns)
{
	struct map all __cleanup(map_clear) = tracker->tasks;
	int err = 0;

	tracker->tasks = (struct map){};
	map_for_each(entry, &all) {
		struct tracked_task *task = entry->value;
		bool was_seen = task->is_known;

		forget_state(tracker, task, now_ns);
		if (was_seen && !err)
			err = map_put(&tracker->tasks, entry->key1, entry->key2, task);
		if (!was_seen || err)
			free_task(tracker, task);
	}
	return err;
}

/* Any task may have run on the CPU whose events are missing. */
static int add_loss(struct tracker *tracker, const struct watch_event *event)
{
	int err = 0;

	for (unsigned int cpu = 0; !err && cpu < tracker->config.nr_cpus; cpu++)
		err = end_interrupt(tracker, cpu, event->time_ns);
	if (!err)
		err = forget_all_states(tracker, event->time_ns);
	for (unsigned int cpu = 0; cpu < tracker->config.nr_cpus; cpu++)
		tracker->cpus[cpu].inlay_ns = 0;
	tracker->known_from_ns = max(tracker->known_from_ns, max(event->until_ns, event->time_ns));
	return err;
}

int tracker_add(struct tracker *tracker, const struct watch_event *event)
{
	struct interrupt_nest *nest = &tracker->cpus[event->cpu].nest;
	struct tracked_task *current;

	if (event->type == WATCH_EVENTS_LOST)
		return add_loss(tracker, event);
	if (event->type == WATCH_OTHER || event->type == WATCH_CALLS_LOST ||
	    event->time_ns < tracker->known_from_ns)
		return 0;
	current = get_current(tracker, event);
	if (!current)
		return -ENOMEM;

	switch (event->type) {
	case WATCH_SWITCH:
		return add_switch(tracker, current, event);
	case WATCH_WAKING:
	case WATCH_NEW_TASK:
	case WATCH_MIGRATION:
	case WATCH_RENAME:
		return add_task_event(tracker, current, event);
	case WATCH_HARDIRQ_ENTRY:
	case WATCH_SOFTIRQ_ENTRY:
	case WATCH_CALLBACK_ENTRY:
		interrupt_nest_enter(nest, event);
		return 0;
	case WATCH_HANDLER_EXIT:
		return interrupt_nest_leave(nest, event) ?
			       end_interrupt(tracker, event->cpu, event->time_ns) :
			       0;
	case WATCH_LOCK_WAIT:
	case WATCH_LOCK_TAKEN:
		if (!event->context)
			add_lock_event(tracker, current, event);
		return 0;
	default:
		return 0;
	}
}

static int select_open(const struct tracked_task *task, uint64_t now_ns, struct interval_list *list)
{
	struct interval state = task->state, spin = open_spin(task, now_ns);
	int err;

	if (!task->is_known)
		return 0;
	state.end_ns = now_ns;
	err = interval_list_add(list, &state);
	if (err || !spin.lock || state.kind != INTERVAL_RUNNING)
		return err;
	return interval_list_add(list, &spin);
}

int tracker_select(struct tracker *tracker, const struct spike *spike, struct interval_list *list)
{
	uint64_t now_ns = spike->end_ns;
	struct interval interval;

	map_for_each(entry, &tracker->tasks) {
		const struct tracked_task *task = entry->value;

		/* Of the tasks that sleep throughout, none can matter but the one whose call is slow. */
		if (is_in(task, INTERVAL_BLOCKED) && task->view.task != spike->task &&
		    task->state.start_ns <= spike->start_ns)
			continue;
		if (select_open(task, now_ns, list))
			return -ENOMEM;
	}
	for (unsigned int cpu = 0; cpu < tracker->config.nr_cpus; cpu++) {
		int found = open_interrupt(tracker, cpu, now_ns, &interval);

		if (found < 0 || (found && interval_list_add(list, &interval)))
			return -ENOMEM;
	}
	return history_select(tracker->config.history, spike->start_ns, now_ns, list);
}
