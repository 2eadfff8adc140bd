/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds one task's calls from its entries and exits. Private to graph/. */
#ifndef INLAY_GRAPH_STACK_H
#define INLAY_GRAPH_STACK_H

#include "graph/tasks.h"

/* Each of these needs a task with a hold. */

/* Makes @call the newest callee of the innermost open call. It is not open yet. */
void stack_add(struct task_state *task, struct call *call);
/* Closes the innermost open call. @exit is NULL if it is missing. */
void stack_close(struct task_state *task, const struct event *exit);
/* Closes the open calls at @depth and deeper, whose exits are missing. Returns whether any were. */
bool stack_unwind(struct task_state *task, int depth);
/* The open call that an exit at @depth closes, or NULL. @func is NULL if the exit has no name. */
struct call *stack_match(const struct task_state *task, int depth, const struct func_ref *func);
/* @call is the first that its task made after it was out of sight. */
void stack_mark_break(struct call *call);
/*
 * The stack has turned out not to be the task's since it was last out of sight. Calls made since
 * then move to the top level, and those that were open before are closed.
 */
void stack_disown(struct task_state *task);

#endif
