/* SPDX-License-Identifier: GPL-2.0-only */
/* The handlers that one CPU is in: interrupts, and the timers and tasklets that they run. */
#ifndef INLAY_CAPTURE_WATCH_INTERRUPTS_H
#define INLAY_CAPTURE_WATCH_INTERRUPTS_H

#include "capture/watch/events.h"

/* A softirq, its timer, an interrupt, a chained one, and its timer; and some to spare. */
#define MAX_NESTED_HANDLERS 8
#define MAX_COUNTED_HANDLERS 8

struct handler {
	enum interrupt_kind kind;
	const char *name;
	uint64_t callback; /* 0 for the interrupt itself */
};

/* A zeroed nest is in no interrupt. */
struct interrupt_nest {
	unsigned int depth;
	struct {
		struct handler handler;
		enum watch_event_type entry_type;
		uint64_t start_ns;
	} levels[MAX_NESTED_HANDLERS];

	/* The time that each handler has taken within the outermost one, up to counted_ns. */
	struct {
		struct handler handler;
		uint64_t ns;
	} totals[MAX_COUNTED_HANDLERS];
	unsigned int nr_totals;
	uint64_t counted_ns;
};

void interrupt_nest_enter(struct interrupt_nest *nest, const struct watch_event *entry);
/* Returns true if that ends the outermost handler. It then stays, until the depth is set to 0. */
bool interrupt_nest_leave(struct interrupt_nest *nest, const struct watch_event *exit);
/* The handler that runs now, in @context. It has no name if its entry was not seen. */
struct handler interrupt_nest_innermost(const struct interrupt_nest *nest,
					enum interrupt_kind context);
/* The one that has taken the most time, of the outermost and those within it. */
struct handler interrupt_nest_busiest(const struct interrupt_nest *nest, uint64_t now_ns);

#endif
