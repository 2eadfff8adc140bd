// SPDX-License-Identifier: GPL-2.0-only
#include "graph/stack.h"

#include "graph/repair.h"
#include "trace/limits.h"

static struct call **callees_of(struct task_state *task, struct call *parent)
{
	return parent ? &parent->callees : &task->hold->roots;
}

void stack_add(struct task_state *task, struct call *call)
{
	struct call **siblings = callees_of(task, task->top);

	call->parent = task->top;
	call->next = *siblings;
	*siblings = call;
	task->hold->nr_roots += !task->top;
}

void stack_close(struct task_state *task, const struct event *exit)
{
	struct call *call = task->top;

	task->top = call->parent;
	call->flags |= CALL_CLOSED | (exit ? CALL_HAS_EXIT : 0);
	if (exit && exit->flags & EVENT_HAS_DURATION) {
		call->flags |= CALL_HAS_DURATION;
		/* Sums of durations must not overflow, whatever the input claims. */
		call->duration_ns = min(exit->duration_ns, MAX_DURATION_NS);
		repair_hook_interruptions(call, callees_of(task, call->parent));
	} else {
		call->duration_ns = call->callees_ns;
	}
	if (call->parent)
		call->parent->callees_ns += call->duration_ns;
}

bool stack_unwind(struct task_state *task, int depth)
{
	const struct call *top = task->top;

	while (task->top && task->top->depth >= depth)
		stack_close(task, NULL);
	return task->top != top;
}

struct call *stack_match(const struct task_state *task, int depth, const struct func_ref *func)
{
	for (struct call *call = task->top; call; call = call->parent) {
		bool same_name = !func || func == call->func || func->name == call->func->name;

		if (depth == DEPTH_UNKNOWN ? same_name : call->depth <= depth)
			return same_name && (depth == DEPTH_UNKNOWN || call->depth == depth) ?
				       call :
				       NULL;
	}
	return NULL;
}

/* The callee of @parent that came first after the latest break, if it is still held. */
static struct call *find_break(const struct call *parent)
{
	call_for_each_child(call, parent->callees) {
		if (call->flags & CALL_EMITTED)
			break;
		if (call->flags & CALL_AFTER_BREAK)
			return call;
	}
	return NULL;
}

void stack_disown(struct task_state *task)
{
	struct call *parent = task->top, *top = task->top, *oldest = NULL, *newest;

	while (parent && !(oldest = find_break(parent)))
		parent = parent->parent;
	if (!parent) {
		stack_unwind(task, 0);
		return;
	}

	newest = parent->callees;
	parent->callees = oldest->next;
	oldest->next = NULL;
	call_for_each_child(call, newest) {
		call->parent = NULL;
		if (call->flags & CALL_CLOSED)
			parent->callees_ns -= call->duration_ns;
	}
	task->top = parent;
	stack_unwind(task, 0);

	oldest->next = task->hold->roots;
	task->hold->roots = newest;
	task->top = top == parent ? NULL : top;
}
