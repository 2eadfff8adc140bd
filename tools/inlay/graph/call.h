/* SPDX-License-Identifier: GPL-2.0-only */
/* A traced call between the builder and the sink. Each stage writes only its own part. */
#ifndef INLAY_GRAPH_CALL_H
#define INLAY_GRAPH_CALL_H

#include "graph/chain.h"
#include "graph/frame.h"
#include "symbols/symbols.h"
#include "util/containers/pool.h"

enum link_flags {
	LINK_UNDER_INLINED = BIT(0), /* the chain has an inline frame */
	LINK_UNRESOLVED = BIT(1),
	LINK_INFERRED = BIT(2),
	LINK_ROOT_IN_CHAIN = BIT(3), /* it starts at an added frame that -G names */
	LINK_VIA_UNTRACED = BIT(4), /* an untraced function made the call, whether shown or not */
	LINK_TAIL = BIT(5), /* its parent jumped to it */
};

/* What a call is, and how it hangs under its parent. Calls of one kind share one link. */
struct link {
	const struct function *function;
	const struct symbol *symbol; /* NULL if debug info does not know it */
	const struct position *called_at; /* never NULL */
	const struct place *site; /* of its return address; NULL if that is not recorded or known */
	const struct chain *chain; /* the frames below the traced parent */
	/* The same for when that parent is not shown: it then starts with an untraced frame. */
	const struct chain *lone_chain;
	unsigned int flags; /* enum link_flags */
};

/* What kind of call it is. Set by build/classify.c. */
struct call_role {
	bool interrupt : 1; /* made by interrupt entry code, not by its parent */
	bool in_interrupt : 1; /* at or under such a call */
	bool hardirq : 1; /* the record says so */
	bool starts_interruption : 1; /* the first call of an interrupt or a preemption */
	bool switches_in : 1; /* the first call after the CPU came back */
	bool may_sleep : 1; /* if it shows no callees */
};

/* How build/repair.c has moved a call that struck inside the tracer's hooks. */
enum call_moved {
	MOVED_EARLY = BIT(0), /* it was recorded before its parent's entry */
	MOVED_LATE = BIT(1), /* it was recorded before the exit of the call that it follows */
};

/* How much of a call is shown. Set by passes/filter.c. */
struct call_filter {
	uint16_t level; /* how many traced frames count towards depth=, with this one */
	bool shown : 1; /* it gets a frame */
	bool chain_shown : 1; /* the added frames above it do, even if --hide takes its own */
	bool selected : 1; /* it is shown, or would be but for depth=, thresh= and --hide */
	bool shows_content : 1; /* something under it is shown */
	/* Its callees inherit these. */
	bool in_root : 1; /* it is at or under a match of -G */
	bool pruned : 1; /* by -g or --irqs=drop */
	bool cut_off : 1; /* by depth= or thresh= */
} __attribute__((packed));

/* What a call has learnt from its closed callees. Set by passes/times.c. */
struct call_times {
	uint32_t nr_callees;
	bool sleeps; /* its self time holds time off the CPU */
	bool interrupted;
};

/* Keep it small: MAX_LIVE_TASKS of these, with their tasks, fit into a gigabyte. */
struct call {
	/* Of a call that is not shown: the parent, where its callees go, and its total for leave(). */
	struct frame frame;
	struct call *parent;
	/*
	 * The callees that are still pending. While calls are built the newest comes first; the
	 * passes get them in the order they were made. Only the newest can be open.
	 */
	struct call *callees, *next;
	const struct func_ref *func;
	const struct site_ref *site; /* NULL if the trace has none */
	const struct link *link; /* from the sites pass, or from the frames in inlay's own output */
	struct kept_record *records; /* the entry, then the exit; NULL unless the sink wants them */
	int64_t duration_ns; /* without one of its own: the sum of its callees' */
	int64_t callees_ns;
	/* Off the CPU, as recorded switches tell. With role.switches_in: just before the call. */
	int64_t sleep_ns;
	int16_t depth; /* the kernel's */

	bool is_text : 1; /* no call at all, but a line to pass on */
	bool closed : 1;
	bool has_exit : 1;
	bool has_duration : 1;
	bool is_tail : 1; /* the input says so; an equal site may mean the same */
	bool depth_guessed : 1;
	bool off_target : 1; /* of a task, a CPU or a time that was not asked for */
	bool emitted : 1; /* the sink has seen it open: only new callees and its exit are pending */
	/* For stack_disown(). A break is a time in which the task was out of sight. */
	bool after_break : 1, spans_break : 1;
	uint8_t moved : 2; /* enum call_moved */

	struct call_role role;
	struct call_filter filter;
	struct call_times times;
};

/* A copy of an event, for a sink that prints it. */
struct kept_record {
	struct record record;
	struct kept_record *next;
	bool is_pooled;
	uint64_t room[]; /* for event_copy() */
};

/* Records with at most this much room come from a pool, which is several times as fast as malloc(). */
#define POOLED_RECORD_ROOM 48

static inline void call_free_records(struct call *call, struct pool *pool)
{
	for (struct kept_record *next; call->records; call->records = next) {
		next = call->records->next;
		if (call->records->is_pooled)
			pool_put(pool, call->records);
		else
			free(call->records);
	}
}

static inline const struct record *call_entry(const struct call *call)
{
	const struct record *first = call->records ? &call->records->record : NULL;

	return first && first->event.type != EVENT_EXIT ? first : NULL;
}

static inline const struct record *call_exit(const struct call *call)
{
	if (!call->records || !call->has_exit)
		return NULL;
	return &(call->records->next ?: call->records)->record;
}

/* The first from @call on that is a real call, or NULL. */
static inline struct call *call_skip_text(struct call *call)
{
	while (call && call->is_text)
		call = call->next;
	return call;
}

/* Visits the list that starts at @first, but for its text. */
#define call_for_each_real(child, first)                             \
	for (struct call * (child) = call_skip_text(first); (child); \
	     (child) = call_skip_text((child)->next))

#define call_for_each_child(child, first) \
	for (struct call * (child) = (first); (child); (child) = (child)->next)

#endif
