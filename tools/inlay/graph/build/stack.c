// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/stack.h"

bool stack_unwind(struct task_state *task, int depth)
{
	const struct call *top = task->top;

	while (task->top && task->top->depth >= depth)
		stack_close(task, NULL);
	return task->top != top;
}

void stack_mark_break(struct call *call)
{
	call->flags |= CALL_AFTER_BREAK;
	for (struct call *open = call->parent; open; open = open->parent)
		open->flags |= CALL_SPANS_BREAK;
}

/* Takes from @parent the callees that it made after a break, and returns the newest of them. */
static struct call *detach_after_break(struct call *parent)
{
	struct call *newest = parent->callees, **cut = NULL;

	for (struct call **link = &parent->callees; *link; link = &(*link)->next) {
		if ((*link)->flags & CALL_SPANS_BREAK)
			cut = link;
		if ((*link)->flags & CALL_EMITTED)
			break;
		if ((*link)->flags & CALL_AFTER_BREAK)
			cut = &(*link)->next;
	}
	if (!cut || cut == &parent->callees)
		return NULL;
	parent->callees = take(*cut);
	call_for_each_child(call, newest) {
		call->parent = NULL;
		parent->callees_ns -= call->duration_ns;
	}
	return newest;
}

void stack_disown(struct task_state *task)
{
	struct call *top = task->top, *trusted = NULL, *freed = NULL, **end = &freed;

	for (; task->top && !(task->top->flags & CALL_SPANS_BREAK); task->top = task->top->parent)
		trusted = task->top;
	while (task->top) {
		*end = detach_after_break(task->top);
		/* What was entered since the break stays open, if it could be taken out. */
		if (trusted && trusted->parent) {
			struct call *spanning = task->top;

			for (task->top = top; task->top != spanning;)
				stack_close(task, NULL);
			trusted = NULL;
		}
		while (*end)
			end = &(*end)->next;
		stack_close(task, NULL);
	}
	*end = task->hold->roots;
	task->hold->roots = freed;
	task->top = trusted ? top : NULL;
}
