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
	if (!call->role.interrupt)
		return call->role.starts_interruption &&
		       !(call->next && call->next->role.interrupt &&
			 call->next->depth == call->depth);
	return call->role.starts_interruption || !call->next || !call->next->role.interrupt ||
	       call->next->depth != call->depth;
}

/* Gives the siblings from @newest to @oldest, and their time, to @parent. */
static void reparent(struct call *newest, const struct call *oldest, struct call *parent,
		     unsigned int moved)
{
	for (struct call *call = newest; call != oldest->next; call = call->next) {
		if (call->parent)
			call->parent->callees_ns -= call->duration_ns;
		if (parent)
			parent->callees_ns += call->duration_ns;
		call->parent = parent;
		call->moved |= moved;
	}
}

/* Makes the siblings before @call, back to @oldest, its first callees. */
static void adopt(struct call *call, struct call *oldest, unsigned int moved)
{
	struct call **end = &call->callees;

	reparent(call->next, oldest, call, moved);
	while (*end)
		end = &(*end)->next;
	*end = call->next;
	call->next = oldest->next;
	oldest->next = NULL;
}

static bool is_too_deep(const struct call *before, const struct call *call)
{
	if (before->moved & MOVED_LATE)
		return false;
	if (before->depth_guessed)
		return before->role.interrupt && !call->role.interrupt;
	return before->depth > call->depth;
}

static void adopt_early(struct call *call)
{
	int64_t room = longest_meant_by(call->duration_ns) - call->callees_ns;
	struct call *oldest = NULL;

	call_for_each_real(before, call->next) {
		room -= before->duration_ns;
		if (room < 0 || !is_too_deep(before, call) || before->emitted)
			break;
		if (starts_interruption(before))
			oldest = before;
	}
	if (oldest)
		adopt(call, oldest, MOVED_EARLY);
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

	call_for_each_real(callee, call->callees) {
		bool interrupt = callee->role.interrupt;

		if (callee->emitted || (interrupt ? in_preemption : is_made_by(callee, call)))
			return NULL;
		/* The scheduler's calls look like any others, but for the first. */
		in_preemption = !interrupt && !callee->role.starts_interruption;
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
	reparent(newest, oldest, call->parent, MOVED_LATE);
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

	call_for_each_real(before, call->next) {
		room -= before->duration_ns;
		if (room < 0 || before->depth <= call->depth)
			break;
		oldest = before;
	}
	if (oldest)
		adopt(call, oldest, 0);
}
