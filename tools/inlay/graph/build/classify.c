// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/classify.h"

/* Entry code makes a few calls. With more, the irq_enter() was another interrupt's. */
#define MAX_BRACKETED 64

static bool follows_interrupt(const struct call *call)
{
	const struct call *before = call_skip_text(call->next);

	return before && before->role.interrupt;
}

static const struct call *find_irq_enter(struct traits *table, struct call *newest, int depth)
{
	int count = 0;

	call_for_each_real(call, newest) {
		unsigned int traits = traits_of(table, call->func->name);

		if (call->depth != depth || call->emitted || traits & TRAIT_CLOSES_INTERRUPT ||
		    count++ == MAX_BRACKETED)
			return NULL;
		if (traits & TRAIT_OPENS_INTERRUPT)
			return call;
	}
	return NULL;
}

bool classify_in_interrupt(struct traits *table, struct call *newest)
{
	return find_irq_enter(table, newest, newest->depth);
}

static void mark_in_interrupt(struct call *call)
{
	if (call->role.in_interrupt)
		return;
	call->role.in_interrupt = true;
	call_for_each_real(callee, call->callees)
		mark_in_interrupt(callee);
}

/*
 * Entry code that is not traced may call anything between irq_enter() and irq_exit(). That is
 * marked only once both are seen, as a filter may have taken out either.
 */
static void mark_bracketed(struct traits *table, struct call *irq_exit)
{
	const struct call *irq_enter = find_irq_enter(table, irq_exit->next, irq_exit->depth);

	call_for_each_real(call, irq_exit->next) {
		if (!irq_enter || call == irq_enter)
			return;
		mark_in_interrupt(call);
		call->role.interrupt = true;
	}
}

void classify(struct traits *table, struct call *call, const struct event *event,
	      unsigned int traits)
{
	const struct call *parent = call->parent;
	struct call_role *role = &call->role;

	role->starts_interruption = traits & TRAIT_STARTS_INTERRUPTION;
	role->switches_in = traits & TRAIT_SWITCHES_IN;
	role->may_sleep = traits & TRAIT_SLEEPS;
	role->hardirq = event->flags & EVENT_HARDIRQ;
	role->interrupt = role->hardirq || traits & (TRAIT_INTERRUPT | TRAIT_ENTRY_CODE) ||
			  (traits & (TRAIT_AFTER_INTERRUPT | TRAIT_EXIT_CODE) &&
			   follows_interrupt(call));
	role->in_interrupt |= role->interrupt;
	/* Entry code may be traced itself, and its callees inherit its return address. */
	if (parent && (parent->role.hardirq || parent->role.interrupt) &&
	    !role->starts_interruption)
		role->interrupt = false;
	if (traits & TRAIT_CLOSES_INTERRUPT && role->interrupt)
		mark_bracketed(table, call);
}
