// SPDX-License-Identifier: GPL-2.0-only
#include "input/binary/pairing.h"

#include <errno.h>

#include "trace/event.h"

#define NR_CONTEXTS 6
/* Interrupt entry code and preemptions run in the context they stop, and can come in between. */
#define DEPTH 8

/* A stack that forgets its oldest records. */
struct site_stack {
	struct site_record records[DEPTH];
	unsigned int top, count;
};

struct pending_sites {
	struct site_stack contexts[NR_CONTEXTS];
};

static struct site_stack *stack_for(struct pending_sites *pending, uint8_t flags)
{
	if (flags & COMMON_FLAG_NMI)
		return &pending->contexts[5];
	if (flags & COMMON_FLAG_HARDIRQ)
		return &pending->contexts[4];
	/*
	 * An interrupt in the function tracer's hook can put its records before that of the call it
	 * stopped. Its entry code has that call's context, but runs with interrupts off.
	 */
	return &pending->contexts[(flags & COMMON_FLAG_SOFTIRQ ? 2 : 0) +
				  (flags & COMMON_FLAG_IRQS_OFF ? 1 : 0)];
}

static struct site_record *nth_latest(struct site_stack *stack, unsigned int n)
{
	return &stack->records[(stack->top - n) % DEPTH];
}

int pairing_offer(struct pending_sites **pending, uint8_t flags, const struct site_record *record)
{
	struct site_stack *stack;

	if (!*pending)
		*pending = calloc(1, sizeof(**pending));
	if (!*pending)
		return -ENOMEM;
	stack = stack_for(*pending, flags);
	stack->top++;
	stack->count += stack->count < DEPTH;
	*nth_latest(stack, 0) = *record;
	return 0;
}

/*
 * Takes the latest record. But under a coarse clock, those with the entry's own time may belong to
 * later calls: any of them can be the one, or the one before them, and they must not disagree.
 */
static int find_match(struct site_stack *stack, const struct site_record *entry)
{
	int match = -1;

	for (unsigned int n = 0; n < stack->count; n++) {
		const struct site_record *record = nth_latest(stack, n);

		if (record->stretch != entry->stretch)
			return match;
		if (record->func == entry->func) {
			if (match >= 0 && record->retaddr != nth_latest(stack, match)->retaddr)
				return -1;
			match = n;
		}
		if (record->time != entry->time)
			return match;
	}
	return stack->count < DEPTH ? match : -1;
}

uint64_t pairing_take(struct pending_sites *pending, uint8_t flags, const struct site_record *entry)
{
	struct site_stack *stack = pending ? stack_for(pending, flags) : NULL;
	int match = stack ? find_match(stack, entry) : -1;
	uint64_t retaddr;

	if (match < 0)
		return 0;
	retaddr = nth_latest(stack, match)->retaddr;
	for (; match > 0; match--)
		*nth_latest(stack, match) = *nth_latest(stack, match - 1);
	stack->top--;
	stack->count--;
	return retaddr;
}
