/* SPDX-License-Identifier: GPL-2.0-only */
/* What the graph hands to a view: each task's frames, as they open and close. */
#ifndef INLAY_GRAPH_FRAME_H
#define INLAY_GRAPH_FRAME_H

#include <stdbool.h>
#include <stdint.h>

#include "trace/event.h"
#include "trace/function.h"
#include "trace/sleep.h"

struct chain;
struct place;
struct symbol;

enum frame_kind {
	FRAME_TRACED,
	FRAME_INLINE,
	FRAME_UNTRACED,
	FRAME_MARKER, /* no function: the "[irq]" above interrupts that are kept apart */
};

enum frame_flags {
	FRAME_INFERRED = BIT(0),
	FRAME_INTERRUPT = BIT(1), /* the first traced call of an interrupt, or of its way out */
	FRAME_NO_EXIT = BIT(2), /* a traced call whose duration is not known; set when it closes */
	FRAME_JOINED = BIT(3), /* an inline frame that opens and closes with its parent */
	FRAME_AT_LIMIT = BIT(4), /* a traced call so deep that the kernel may record no callee */
	FRAME_PARTIAL =
		BIT(5), /* in a joined tree: some samples under it stand under traced calls */
};

/* Valid from its open() to its close(). */
struct frame {
	/* NULL at the top of a stack. A marker has none, though it opens inside other frames. */
	struct frame *parent;
	const struct function *function;
	const struct position *called_at; /* in the parent; never NULL, but its file may be */
	void *cookie; /* the sink's own; starts as NULL */
	uint64_t start_ns; /* when its first call was entered; 0 if the trace has no times */

	/*
	 * Known at close(), with the tracer's cost, interrupts and sleep treated as asked. Only traced
	 * frames have self time, and the total is always the sum of the self times in and under the
	 * frame. Either may be negative with graph_config.signed_times, or where a trace gives a call
	 * less time than its callees.
	 */
	int64_t self_ns, total_ns;

	uint16_t cpu; /* where its first call was entered */
	uint8_t kind; /* enum frame_kind */
	uint8_t flags; /* enum frame_flags */
	/* With records: the kernel's depth, plus the added frames around, less the hidden ones. */
	int16_t indent;
};

struct task {
	int32_t pid; /* 0 and PID_UNKNOWN stand for one task on each CPU */
	uint16_t cpu; /* where it ran last */
	const char *comm; /* interned, never NULL: its name when the current top frame opened */
	void *cookie; /* the sink's own; starts as NULL */
};

static inline bool is_per_cpu(int pid)
{
	return pid == 0 || pid == PID_UNKNOWN;
}

/* An event that is kept for printing. */
struct record {
	uint64_t serial; /* its place among all events */
	struct event event;
};

/* The events behind a frame, for a sink that asks for them. Valid during the callback only. */
struct frame_records {
	/* At open(): the frame's first record. An interrupt in the entry hook precedes the entry. */
	const struct record *first;
	const struct record *entry; /* of a traced call; NULL in a trace of exits only */
	/* At close(): a traced call's exit, which for a leaf is the entry again. NULL if missing. */
	const struct record *exit;
	const struct symbol *symbol; /* of a traced call, if debug info knows it */
	bool leaf; /* the call is one line: it was in the input, or nothing in it is shown */
};

/* A call as it was traced, whatever the filters make of it. Valid during the callback only. */
struct traced_call {
	const struct function *function;
	const struct function *caller; /* the traced function that made it itself; else NULL */
	const struct position *called_at; /* never NULL, but its file may be */
	const struct symbol *symbol; /* NULL if debug info does not know it */
	const struct chain *chain; /* the added frames under its traced parent */
	const struct place *site; /* of its return address; NULL if that is not recorded or known */
	bool tail; /* its parent jumped to it */
	bool interrupt; /* as FRAME_INTERRUPT */
	bool shown; /* it has a frame */
	bool selected; /* it has one, or would have but for depth=, thresh= and --hide */

	/* Known at leave(). */
	bool timed; /* it has a duration */
	bool at_limit; /* as FRAME_AT_LIMIT */
	int64_t total_ns; /* if selected: what its frame has, or would have */
	const struct record *entry, *exit; /* for a sink that wants records; either may be NULL */
	bool leaf; /* as in struct frame_records */
};

/*
 * The frames of one task come in order and nest. Those of different tasks are interleaved, a
 * top-level call or a part of one at a time, and so not in the order of time. Every frame that
 * opens also closes. Callbacks return 0, or a negative errno that stops the run.
 */
struct sink {
	int (*open)(struct sink *sink, struct task *task, struct frame *frame,
		    const struct frame_records *records);
	int (*close)(struct sink *sink, struct task *task, struct frame *frame,
		     const struct frame_records *records);

	/* The rest is optional. */

	/* No frame is open and @task is about to be freed. Its pid may come back as a new task. */
	void (*forget)(struct sink *sink, struct task *task);

	/*
	 * For conclusions that no filter may change: every traced call, shown or not. enter() comes
	 * before the call's open(), and leave() before its close().
	 */
	int (*enter)(struct sink *sink, struct task *task, const struct traced_call *call);
	int (*leave)(struct sink *sink, struct task *task, const struct traced_call *call);

	/*
	 * A stretch of a task's time, in a recording that has wake-ups. Those of one task come in
	 * order, but ahead of its frames, and @task is not the one that those get.
	 */
	int (*period)(struct sink *sink, const struct task *task, const struct task_period *period);

	bool wants_records; /* else @records is NULL, and text() is never called */
	/* A line that is no frame: a comment, an exit without entry, or with no @task, other text. */
	int (*text)(struct sink *sink, struct task *task, const struct record *record, int indent);
	/*
	 * Beside text(): every trace event, in order with the frames, whatever the filters show. Those
	 * of a text trace are comments.
	 */
	int (*tracepoint)(struct sink *sink, struct task *task, const struct event *event);
	/*
	 * No record before @serial is still to come. Returns 1 if the sink holds so much for the sake
	 * of order that the graph should give up waiting for its oldest call.
	 */
	int (*advance)(struct sink *sink, uint64_t serial);
	/* A stream is waiting for events: time to show what there is. */
	int (*idle)(struct sink *sink);
	bool has_enough; /* the sink sets it to end the input, after the events at hand */
};

/* For a sink that has no use for open(), or for close(). */
static inline int sink_ignore(struct sink *sink, struct task *task, struct frame *frame,
			      const struct frame_records *records)
{
	return 0;
}

#endif
