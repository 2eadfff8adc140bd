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

	if (unlikely(traits & TRAIT_OUTERMOST) && task->top && task->top->flags & CALL_IN_INTERRUPT)
		return 0;
	return traits;
}

/* Those of the callee, with the TRAIT_*_CODE of its site. */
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

void classify_unusual(struct traits *table, struct call *call, const struct event *event,
		      unsigned int traits);

/* @traits are from traits_of_event(). */
static inline void classify(struct traits *table, struct call *call, const struct event *event,
			    unsigned int traits)
{
	if (call->parent)
		call->flags |= call->parent->flags & CALL_IN_INTERRUPT;
	if (unlikely(traits || event->flags & (EVENT_HARDIRQ | EVENT_TAIL_CALL) ||
		     event->depth == DEPTH_UNKNOWN))
		classify_unusual(table, call, event, traits);
}

/* Whether @newest is an irq_enter(), or follows one with no irq_exit() since. */
bool classify_in_interrupt(struct traits *table, const struct call *newest);

#endif
