/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells a new call's part in interrupts and scheduling. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_CLASSIFY_H
#define INLAY_GRAPH_BUILD_CLASSIFY_H

#include "graph/build/tasks.h"
#include "graph/traits.h"

static inline unsigned int traits_in_task(struct traits *table, const struct task_state *task,
					  const char *name)
{
	unsigned int traits = traits_of(table, name);

	return traits & TRAIT_OUTERMOST && task->top && task->top->role.in_interrupt ? 0 : traits;
}

/* The traits of the callee of @event, with the TRAIT_*_CODE of its site. */
static inline unsigned int traits_of_event(struct traits *table, const struct task_state *task,
					   const struct event *event)
{
	const unsigned int of_site = TRAIT_ENTRY_CODE | TRAIT_EXIT_CODE;
	unsigned int traits = traits_in_task(table, task, event->func->name) &
			      ~(of_site | TRAIT_KNOWN);

	if (event->site && event->site->symbol)
		traits |= traits_in_task(table, task, event->site->symbol) & of_site;
	return traits;
}

/* Completes the role of a new call that has @traits, or was made in a hard interrupt. */
void classify(struct traits *table, struct call *call, const struct event *event,
	      unsigned int traits);
/* Whether @newest is an irq_enter(), or follows one with no irq_exit() since. */
bool classify_in_interrupt(struct traits *table, struct call *newest);

#endif
