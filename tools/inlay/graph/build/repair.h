/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves interrupts and preemptions that struck inside the tracer's hooks to where they ran. */
#ifndef INLAY_GRAPH_BUILD_REPAIR_H
#define INLAY_GRAPH_BUILD_REPAIR_H

#include "graph/call.h"

/*
 * @call has just closed with a duration, and is the newest of *@siblings. Calls that this duration
 * includes become its callees, and callees that it cannot include become its siblings.
 */
void repair_hook_interruptions(struct call *call, struct call **siblings);

/* For most calls that has nothing to do, which this tells at once. */
static inline bool repair_may_apply(const struct call *call)
{
	const struct call *before = call->next;

	return call->callees_ns > call->duration_ns ||
	       (before &&
		(before->depth > call->depth || before->is_text || before->depth_guessed));
}

/* In a trace of exits only, callees come first: @call takes the deeper calls before it. */
void repair_adopt_callees(struct call *call);

#endif
