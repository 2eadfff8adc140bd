// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/stack.h"

void stack_unwind(struct task_state *task, int depth)
{
	while (task->top && task->top->depth >= depth)
		stack_close(task, NULL);
}

void stack_mark_break(struct call *call)
{
	call->after_break = true;
	for (struct call *open = call->parent; open; open = open->parent)
		open->spans_break = true;
}

/* Takes from @parent the callees that it made after a break, and returns the newest of them. */
static struct call *detach_after_break(struct call *parent)
{
	struct call *newest = parent->callees, **cut = NULL;

	for (struct call **link = &parent->callees; *link; link = &(*link)->next) {
		if ((*link)->spans_break)
			cut = link;
		if ((*link)->emitted)
			break;
		if ((*link)->after_break)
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

	for (; task->top && !task->top->spans_break; task->top = task->top->parent)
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
	*end = task->pending->roots;
	task->pending->roots = freed;
	task->top = trusted ? top : NULL;
}
