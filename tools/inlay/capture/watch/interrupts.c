// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/interrupts.h"

static bool is_same(const struct handler *a, const struct handler *b)
{
	return a->name == b->name && a->callback == b->callback;
}

/* Where there are too many handlers, the one with the least time makes room. */
static void count_time(struct interrupt_nest *nest, uint64_t now_ns)
{
	const struct handler *handler = &nest->levels[nest->depth - 1].handler;
	unsigned int at, least = 0;

	for (at = 0; at < nest->nr_totals && !is_same(&nest->totals[at].handler, handler); at++) {
		if (nest->totals[at].ns < nest->totals[least].ns)
			least = at;
	}
	if (at == nest->nr_totals) {
		at = at < MAX_COUNTED_HANDLERS ? nest->nr_totals++ : least;
		nest->totals[at].handler = *handler;
		nest->totals[at].ns = 0;
	}
	nest->totals[at].ns += now_ns - nest->counted_ns;
}

struct handler interrupt_nest_innermost(const struct interrupt_nest *nest,
					enum interrupt_kind context)
{
	if (nest->depth && nest->levels[nest->depth - 1].handler.kind == context)
		return nest->levels[nest->depth - 1].handler;
	return (struct handler){ context };
}

void interrupt_nest_enter(struct interrupt_nest *nest, const struct watch_event *entry)
{
	struct handler handler;

	if (entry->type == WATCH_CALLBACK_ENTRY) {
		handler = interrupt_nest_innermost(nest, entry->context);
		handler.callback = entry->address;
	} else {
		handler = (struct handler){ entry->type == WATCH_SOFTIRQ_ENTRY ? INTERRUPT_SOFT :
										 INTERRUPT_HARD,
					    entry->name };
	}
	/* A task may run a timer's function itself. */
	if (!handler.kind || nest->depth == MAX_NESTED_HANDLERS)
		return;
	if (nest->depth)
		count_time(nest, entry->time_ns);
	else
		nest->nr_totals = 0;
	nest->counted_ns = entry->time_ns;
	nest->levels[nest->depth].handler = handler;
	nest->levels[nest->depth].entry_type = entry->type;
	nest->levels[nest->depth++].start_ns = entry->time_ns;
}

bool interrupt_nest_leave(struct interrupt_nest *nest, const struct watch_event *exit)
{
	unsigned int level = nest->depth;

	while (level && nest->levels[level - 1].entry_type != exit->entry_type)
		level--;
	/* Its entry came before the watch began. */
	if (!level)
		return false;
	count_time(nest, exit->time_ns);
	nest->counted_ns = exit->time_ns;
	nest->depth = max(level - 1, 1U);
	return level == 1;
}

struct handler interrupt_nest_busiest(const struct interrupt_nest *nest, uint64_t now_ns)
{
	struct interrupt_nest copy = *nest;
	unsigned int most = 0;

	count_time(&copy, now_ns);
	for (unsigned int i = 1; i < copy.nr_totals; i++) {
		if (copy.totals[i].ns > copy.totals[most].ns)
			most = i;
	}
	return copy.totals[most].handler;
}
