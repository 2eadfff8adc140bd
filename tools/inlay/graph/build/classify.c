// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/classify.h"

/* Entry code makes a few calls. With more, the irq_enter() was another interrupt's. */
#define MAX_BRACKETED 64

static bool follows_interrupt(const struct call *call)
{
	const struct call *before = call->next;

	while (before && before->flags & CALL_TEXT)
		before = before->next;
	return before && before->flags & CALL_INTERRUPT;
}

static unsigned int flags_from_traits(const struct call *call, unsigned int traits)
{
	unsigned int flags = 0;

	if (traits & (TRAIT_INTERRUPT | TRAIT_ENTRY_CODE) ||
	    (traits & (TRAIT_AFTER_INTERRUPT | TRAIT_EXIT_CODE) && follows_interrupt(call)))
		flags |= CALL_INTERRUPT;
	if (traits & TRAIT_STARTS_INTERRUPTION)
		flags |= CALL_STARTS_INTERRUPTION;
	if (traits & TRAIT_SWITCHES_IN)
		flags |= CALL_SWITCHES_IN;
	if (traits & TRAIT_SLEEPS)
		flags |= CALL_MAY_SLEEP;
	return flags;
}

static const struct call *find_irq_enter(struct traits *table, const struct call *newest, int depth)
{
	int count = 0;

	for (const struct call *call = newest; call; call = call->next) {
		unsigned int traits;

		if (call->flags & CALL_TEXT)
			continue;
		traits = traits_of(table, call->func->name);
		if (call->depth != depth || call->flags & CALL_EMITTED ||
		    traits & TRAIT_CLOSES_INTERRUPT || count++ == MAX_BRACKETED)
			return NULL;
		if (traits & TRAIT_OPENS_INTERRUPT)
			return call;
	}
	return NULL;
}

bool classify_in_interrupt(struct traits *table, const struct call *newest)
{
	return find_irq_enter(table, newest, newest->depth);
}

static void mark_in_interrupt(struct call *call)
{
	if (call->flags & (CALL_IN_INTERRUPT | CALL_TEXT))
		return;
	call->flags |= CALL_IN_INTERRUPT;
	call_for_each_child(callee, call->callees)
		mark_in_interrupt(callee);
}

/*
 * Entry code that is not traced may call anything between irq_enter() and irq_exit(). That is
 * marked only once both are seen, as a filter may have taken out either.
 */
static void mark_bracketed(struct traits *table, struct call *irq_exit)
{
	const struct call *irq_enter = find_irq_enter(table, irq_exit->next, irq_exit->depth);

	if (!irq_enter)
		return;
	for (struct call *call = irq_exit->next; call != irq_enter; call = call->next) {
		if (call->flags & CALL_TEXT)
			continue;
		mark_in_interrupt(call);
		call->flags |= CALL_INTERRUPT;
	}
}

void classify_unusual(struct traits *table, struct call *call, const struct event *event,
		      unsigned int traits)
{
	const struct call *parent = call->parent;

	call->flags |= flags_from_traits(call, traits);
	if (event->flags & EVENT_HARDIRQ)
		call->flags |= CALL_HARDIRQ | CALL_INTERRUPT;
	if (call->flags & CALL_INTERRUPT)
		call->flags |= CALL_IN_INTERRUPT;
	/* Entry code may be traced itself, and its callees inherit its return address. */
	if (parent && parent->flags & (CALL_HARDIRQ | CALL_INTERRUPT) &&
	    !(traits & TRAIT_STARTS_INTERRUPTION))
		call->flags &= ~CALL_INTERRUPT;
	if (traits & TRAIT_CLOSES_INTERRUPT && call->flags & CALL_INTERRUPT)
		mark_bracketed(table, call);
	if (event->flags & EVENT_TAIL_CALL)
		call->flags |= CALL_TAIL;
	if (event->depth == DEPTH_UNKNOWN)
		call->flags |= CALL_DEPTH_GUESSED;
}
