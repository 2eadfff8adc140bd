// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tracer raises the depth before it reads the clock and writes the entry, and lowers it after
 * it has read the clock and written the exit. What interrupts it in between is recorded a level
 * too deep. Only durations are used to place it, so that every set of columns gives the same tree.
 */
#include "graph/build/repair.h"

/* Text keeps seven digits of a duration, so a long one may be up to a microsecond short. */
static int64_t longest_meant_by(int64_t duration_ns)
{
	return duration_ns + min(duration_ns / 1000000, (int64_t)1000);
}

static bool starts_interruption(const struct call *call)
{
	/* A scheduler call right after an interrupt is that interrupt's preemption. */
	if (!(call->flags & CALL_INTERRUPT))
		return call->flags & CALL_STARTS_INTERRUPTION &&
		       !(call->next && call->next->flags & CALL_INTERRUPT &&
			 call->next->depth == call->depth);
	return call->flags & CALL_STARTS_INTERRUPTION || !call->next ||
	       !(call->next->flags & CALL_INTERRUPT) || call->next->depth != call->depth;
}

/* Gives the calls from @newest to @oldest to @parent, and returns the time they took. */
static int64_t reparent(struct call *newest, const struct call *oldest, struct call *parent,
			unsigned int flag)
{
	int64_t sum = 0;

	for (struct call *call = newest;; call = call->next) {
		call->parent = parent;
		call->flags |= flag;
		sum += call->duration_ns;
		if (call == oldest)
			return sum;
	}
}

static void move_time(struct call *from, struct call *to, int64_t ns)
{
	if (from)
		from->callees_ns -= ns;
	if (to)
		to->callees_ns += ns;
}

/* Makes the siblings before @call, back to @oldest, its first callees. */
static void adopt(struct call *call, struct call *oldest, unsigned int flag)
{
	struct call **end = &call->callees;

	move_time(call->parent, call, reparent(call->next, oldest, call, flag));
	while (*end)
		end = &(*end)->next;
	*end = call->next;
	call->next = oldest->next;
	oldest->next = NULL;
}

static bool is_too_deep(const struct call *before, const struct call *call)
{
	if (before->flags & CALL_LATE)
		return false;
	if (before->flags & CALL_DEPTH_GUESSED)
		return before->flags & CALL_INTERRUPT && !(call->flags & CALL_INTERRUPT);
	return before->depth > call->depth;
}

static void adopt_early(struct call *call)
{
	int64_t room = longest_meant_by(call->duration_ns) - call->callees_ns;
	struct call *oldest = NULL;

	for (struct call *before = call->next; before; before = before->next) {
		if (before->flags & CALL_TEXT)
			continue;
		room -= before->duration_ns;
		if (room < 0 || !is_too_deep(before, call) || before->flags & CALL_EMITTED)
			break;
		if (starts_interruption(before))
			oldest = before;
	}
	if (oldest)
		adopt(call, oldest, CALL_EARLY);
}

static bool is_made_by(const struct call *callee, const struct call *call)
{
	return callee->site &&
	       (callee->site == call->site || callee->site->symbol == call->func->name);
}

/* The oldest of the interruptions at the end of @call that make up for @excess, or NULL. */
static struct call *find_late(const struct call *call, int64_t excess)
{
	bool in_preemption = false;

	call_for_each_child(callee, call->callees) {
		bool interrupt = callee->flags & CALL_INTERRUPT;

		if (callee->flags & CALL_TEXT)
			continue;
		if (callee->flags & CALL_EMITTED ||
		    (interrupt ? in_preemption : is_made_by(callee, call)))
			return NULL;
		/* The scheduler's calls look like any others, but for the first. */
		in_preemption = !interrupt && !(callee->flags & CALL_STARTS_INTERRUPTION);
		excess -= callee->duration_ns;
		if (excess <= 0 && starts_interruption(callee))
			return callee;
	}
	return NULL;
}

static void release_late(struct call *call, struct call **siblings)
{
	int64_t excess = call->callees_ns - longest_meant_by(call->duration_ns);
	struct call *newest = call->callees, *oldest = excess > 0 ? find_late(call, excess) : NULL;

	if (!oldest)
		return;
	move_time(call, call->parent, reparent(newest, oldest, call->parent, CALL_LATE));
	call->callees = oldest->next;
	oldest->next = call;
	*siblings = newest;
}

void repair_hook_interruptions(struct call *call, struct call **siblings)
{
	if (call->callees_ns > call->duration_ns)
		release_late(call, siblings);
	if (call->next)
		adopt_early(call);
}

void repair_adopt_callees(struct call *call)
{
	int64_t room = longest_meant_by(call->duration_ns);
	struct call *oldest = NULL;

	for (struct call *before = call->next; before; before = before->next) {
		if (before->flags & CALL_TEXT)
			continue;
		room -= before->duration_ns;
		if (room < 0 || before->depth <= call->depth)
			break;
		oldest = before;
	}
	if (oldest)
		adopt(call, oldest, 0);
}
