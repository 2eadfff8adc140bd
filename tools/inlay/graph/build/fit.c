// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/fit.h"

#include "trace/limits.h"

/* The time column has microseconds, and is read a little later than the clock of a duration. */
#define ON_TIME_NS 5000
/* The clocks of two CPUs may differ. */
#define MAX_EARLY_NS 100000
/* How many calls an interrupt and a preemption in the exit hook can make between them. */
#define MAX_HOOK_CALLS 64

/* The lines of one CPU, for as long as they are surely those of one task. */
struct cpu_run {
	const struct event *first, *last;
	int level;
	int floor; /* the lowest level so far: calls below it are the candidate's */
	bool switched_in;
};

/* The time of @call's callees so far, but for what may have struck in its exit hook. */
static int64_t least_duration(const struct call *call)
{
	int64_t rest = call->callees_ns, least = rest;
	int count = 0;

	call_for_each_real(callee, call->callees) {
		if (count++ == MAX_HOOK_CALLS)
			break;
		rest -= callee->duration_ns;
		if (callee->role.interrupt || callee->role.starts_interruption)
			least = rest;
	}
	return least;
}

static bool can_close(struct stack_candidate *candidate, const struct event *exit)
{
	const struct call *call = candidate->open;
	int64_t duration_ns = min(exit->duration_ns, MAX_DURATION_NS), late_ns;
	int64_t slack_ns = duration_ns / 1000;
	uint64_t began_ns = exit->time_ns - duration_ns;

	candidate->on_time = false;
	if (exit->func && exit->func->name != call->func->name)
		return false;
	if (!(exit->flags & EVENT_HAS_DURATION))
		return true;
	if (call->callees_ns > duration_ns && least_duration(call) > duration_ns + slack_ns)
		return false;
	if (!(exit->flags & EVENT_HAS_TIME) || !call->frame.start_ns)
		return true;

	late_ns = (int64_t)(began_ns - call->frame.start_ns);
	candidate->on_time = late_ns >= -ON_TIME_NS && late_ns <= ON_TIME_NS;
	candidate->ever_on_time |= candidate->on_time;
	/*
	 * Without sleep-time a call seems to begin later than it did. It seems to begin earlier if an
	 * interrupt or a hypervisor held up its entry, but never before its parent's entry.
	 */
	if (call->parent)
		late_ns = (int64_t)(began_ns - call->parent->frame.start_ns);
	else if (candidate->ever_on_time)
		return true;
	return late_ns >= -MAX_EARLY_NS - slack_ns;
}

static void rule_out(struct fit *fit, struct stack_candidate *candidate)
{
	*candidate = fit->candidates[--fit->count];
}

static void take_exit(struct fit *fit, const struct event *exit)
{
	bool any_on_time = false;

	fit->has_exit = true;
	for (size_t i = fit->count; i--;) {
		struct stack_candidate *candidate = &fit->candidates[i];

		/* A stack whose outer calls are not known fits any exit. */
		if (candidate->open && !can_close(candidate, exit))
			rule_out(fit, candidate);
		else if (candidate->open)
			any_on_time |= candidate->on_time;
	}
	for (size_t i = fit->count; i--;) {
		struct stack_candidate *candidate = &fit->candidates[i];

		if (candidate->open && any_on_time && !candidate->on_time)
			rule_out(fit, candidate);
		else if (candidate->open)
			candidate->open = candidate->open->parent;
	}
}

static bool is_line_of(const struct task_state *task, const struct event *event)
{
	return !task->parked && task->task.pid == event->pid &&
	       (event->pid != PID_UNKNOWN || task->task.cpu == event->cpu);
}

/* A task that goes on with its stack elsewhere is not the one here, unless it has moved back. */
static void take_other_line(struct fit *fit, const struct cpu_run *run, struct traits *traits,
			    const struct event *event)
{
	for (size_t i = 0; i < fit->count; i++) {
		struct stack_candidate *candidate = &fit->candidates[i];
		const struct call *top = candidate->task->top;
		bool follows_run = level_before(event) == run->level;

		if (candidate->seen || !is_line_of(candidate->task, event))
			continue;
		candidate->seen = true;
		if (level_before(event) != level_before(run->first) ||
		    (follows_run && fit->has_exit))
			return;
		if (traits_entered(traits, event) & TRAIT_SWITCHES_IN ||
		    (top && top->role.may_sleep))
			candidate->busy = !fit->shares_cpus;
		else
			rule_out(fit, candidate);
		return;
	}
}

static bool continues(struct cpu_run *run, struct traits *traits, const struct event *event)
{
	const struct event *last = run->last;

	/* What strikes in the tracer's hooks is one level too deep. */
	if (event->pid != run->first->pid || abs(level_before(event) - run->level) > 1)
		return false;
	if (traits_entered(traits, event) & TRAIT_SWITCHES_IN) {
		if (run->switched_in || run->floor < level_before(run->first))
			return false;
		run->switched_in = true;
	}
	return !(last && last->type == EVENT_ENTRY && event->type == EVENT_EXIT &&
		 traits_entered(traits, last) & TRAIT_SLEEPS);
}

static void take_line(struct fit *fit, struct cpu_run *run, const struct event *event)
{
	for (size_t i = 0; i < fit->count; i++)
		fit->candidates[i].concurrent = fit->candidates[i].busy;
	if (event->type == EVENT_EXIT && event->depth < run->floor)
		take_exit(fit, event);
	run->floor = min(run->floor, (int)event->depth);
	run->level = level_after(event);
	run->last = event;
}

static bool ends_run(const struct cpu_run *run, const struct event *event)
{
	return event->type == EVENT_LOST || event->type == EVENT_OMITTED ||
	       (event->type == EVENT_SWITCH && event->cpu == run->first->cpu);
}

bool fit_narrow(struct fit *fit, struct traits *traits, const struct event *first,
		const struct event *end)
{
	struct cpu_run run = { .first = first, .level = level_before(first) };
	const struct event *event;

	run.floor = run.level;
	for (event = first; event < end && !ends_run(&run, event); event++) {
		if (!has_level(event))
			continue;
		if (event->cpu != first->cpu)
			take_other_line(fit, &run, traits, event);
		else if (continues(&run, traits, event))
			take_line(fit, &run, event);
		else
			break;

		fit->effort -= min(fit->effort, fit->count);
		if (!fit->count || !run.floor || !fit->effort)
			break;
	}
	/* No task runs on two CPUs at once. But times are surer than a banner's absence. */
	for (size_t i = fit->count; i--;) {
		if (fit->candidates[i].concurrent && !fit->candidates[i].ever_on_time)
			rule_out(fit, &fit->candidates[i]);
	}
	return event < end;
}
