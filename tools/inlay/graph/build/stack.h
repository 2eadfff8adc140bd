/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds one task's calls from its entries and exits. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_STACK_H
#define INLAY_GRAPH_BUILD_STACK_H

#include "graph/build/repair.h"
#include "graph/build/tasks.h"
#include "trace/limits.h"

/* Each of these needs a task whose pending calls have been started. */

static inline struct call **callees_of(struct task_state *task, struct call *parent)
{
	return parent ? &parent->callees : &task->pending->roots;
}

/* Makes @call the newest callee of the innermost open call. It is not open yet. */
static inline void stack_add(struct task_state *task, struct call *call)
{
	struct call **siblings = callees_of(task, task->top);

	call->parent = task->top;
	call->next = *siblings;
	*siblings = call;
	task->pending->nr_roots += !task->top;
}

/* Closes the innermost open call. @exit is NULL if it is missing. */
static inline void stack_close(struct task_state *task, const struct event *exit)
{
	struct call *call = task->top;

	task->top = call->parent;
	call->closed = true;
	call->has_exit = exit;
	if (exit && exit->flags & EVENT_HAS_DURATION) {
		call->has_duration = true;
		/* Sums of durations must not overflow, whatever the input claims. */
		call->duration_ns = min(exit->duration_ns, MAX_DURATION_NS);
		if (unlikely(repair_may_apply(call)))
			repair_hook_interruptions(call, callees_of(task, call->parent));
	} else {
		call->duration_ns = call->callees_ns;
	}
	if (call->parent)
		call->parent->callees_ns += call->duration_ns;
}

/* Closes the open calls at @depth and deeper, whose exits are missing. */
void stack_unwind(struct task_state *task, int depth);
/* The open call that an exit at @depth closes, or NULL. @func is NULL if the exit has no name. */
static inline struct call *stack_match(const struct task_state *task, int depth,
				       const struct func_ref *func)
{
	for (struct call *call = task->top; call; call = call->parent) {
		bool same_name = !func || func == call->func || func->name == call->func->name;

		if (depth == DEPTH_UNKNOWN && same_name)
			return call;
		if (depth != DEPTH_UNKNOWN && call->depth <= depth)
			return same_name && call->depth == depth ? call : NULL;
	}
	return NULL;
}

/* @call is the first that its task made after it was out of sight. */
void stack_mark_break(struct call *call);
/*
 * The stack has turned out not to be the task's since it was last out of sight. Calls made since
 * then move to the top level, and those that were open before are closed.
 */
void stack_disown(struct task_state *task);

#endif
