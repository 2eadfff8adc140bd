/* SPDX-License-Identifier: GPL-2.0-only */
/* A traced call, while the graph holds it. Private to graph/. */
#ifndef INLAY_GRAPH_CALL_H
#define INLAY_GRAPH_CALL_H

#include "graph/chain.h"
#include "graph/frame.h"
#include "symbols/symbols.h"

enum link_flags {
	LINK_UNDER_INLINED = BIT(0), /* the chain has an inline frame */
	LINK_UNRESOLVED = BIT(1),
	LINK_INFERRED = BIT(2),
	LINK_ROOT_IN_CHAIN = BIT(3), /* it starts at an added frame that -G names */
	LINK_VIA_UNTRACED = BIT(4), /* an untraced function made the call, whether shown or not */
};

/* What a call is, and how it hangs under its parent. Calls of one kind share one link. */
struct link {
	const struct function *function;
	const struct symbol *symbol; /* NULL if debug info does not know it */
	const struct position *called_at; /* never NULL */
	const struct chain *chain; /* the frames below the traced parent */
	/* The same for when that parent is not shown: it then starts with an untraced frame. */
	const struct chain *lone_chain;
	unsigned int flags; /* enum link_flags */
};

enum call_flags {
	/* From the events. */
	CALL_TEXT = BIT(0), /* no call at all: a line to pass on */
	CALL_CLOSED = BIT(1),
	CALL_HAS_EXIT = BIT(2),
	CALL_HAS_DURATION = BIT(3),
	CALL_TAIL = BIT(4), /* the input says so; an equal site may mean the same */
	CALL_HARDIRQ = BIT(5), /* the record says so */
	CALL_UNSELECTED = BIT(6), /* of another task or CPU, or too early */
	CALL_AFTER_BREAK = BIT(7), /* the first since the task was out of sight */
	CALL_DEPTH_GUESSED = BIT(8),
	CALL_SPANS_BREAK = BIT(9), /* it was open while the task was out of sight */

	/* From what the call is. */
	CALL_INTERRUPT = BIT(10), /* made by interrupt entry code, not by its parent */
	CALL_IN_INTERRUPT = BIT(11), /* at or under such a call */
	CALL_STARTS_INTERRUPTION = BIT(12), /* the first call of an interrupt or a preemption */
	CALL_SWITCHES_IN = BIT(13), /* the first call after the CPU came back */
	CALL_MAY_SLEEP = BIT(14), /* if it shows no callees */

	/* From repair. */
	CALL_EARLY = BIT(15), /* recorded before its parent's entry */
	CALL_LATE = BIT(16), /* recorded before the exit of the call that it follows */

	/* From the filters. With none of the first two, only callees may be shown. */
	CALL_SHOWN = BIT(17),
	CALL_CHAIN_SHOWN = BIT(18),
	CALL_IN_ROOT = BIT(19), /* at or under a match of -G */
	CALL_PRUNED = BIT(20), /* by -g or --irqs=drop, with its callees */
	CALL_CUT_OFF = BIT(30), /* by depth= or thresh=, with its callees */
	CALL_SELECTED = BIT(29), /* it is shown, or would be but for depth=, thresh= and --hide */
	CALL_SHOWS_CONTENT = BIT(21),

	/* From emitting. */
	CALL_EMITTED = BIT(22), /* it has been opened: only its new callees and its exit are held */
	CALL_SLEEPS = BIT(23), /* its self time holds time off the CPU */
	CALL_INTERRUPTED = BIT(24),
};

/* Keep it small: MAX_LIVE_TASKS of these, with their tasks, fit into a gigabyte. */
struct call {
	/* Of a call that is not shown: the parent, where its callees go, and its total for leave(). */
	struct frame frame;
	struct call *parent;
	/*
	 * The callees that are still held. While calls are built the newest comes first; the passes
	 * get them in the order they were made. Only the newest can be open.
	 */
	struct call *callees, *next;
	const struct func_ref *func;
	const struct site_ref *site; /* NULL if the trace has none */
	const struct link *link; /* from the sites pass, or from the frames in inlay's own output */
	struct kept_record *records; /* the entry, then the exit; NULL unless the sink wants them */
	int64_t duration_ns; /* without one of its own: the sum of its callees' */
	int64_t callees_ns;
	/* Off the CPU, as recorded switches tell. With CALL_SWITCHES_IN: just before the call. */
	int64_t sleep_ns;
	uint32_t nr_callees; /* that have been emitted */
	uint32_t flags; /* enum call_flags */
	int16_t depth; /* the kernel's */
	uint16_t level; /* how many traced frames count towards depth=, with this one */
};

#define call_for_each_child(child, first) \
	for (struct call * (child) = (first); (child); (child) = (child)->next)

#endif
