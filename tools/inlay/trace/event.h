/* SPDX-License-Identifier: GPL-2.0-only */
/* What every kind of input is turned into: events, in the order they happened. */
#ifndef INLAY_TRACE_EVENT_H
#define INLAY_TRACE_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "trace/refs.h"
#include "util/compiler.h"

/* The task on a CPU that no column or banner has named. Like pid 0, it is one task a CPU. */
#define PID_UNKNOWN (-1)
/* The indentation is lost, and only the braces tell. */
#define DEPTH_UNKNOWN (-1)
/* The kernel stores at most this many argument registers. */
#define EVENT_MAX_ARGS 6

enum event_type {
	EVENT_ENTRY,
	EVENT_EXIT, /* func may be NULL: text often leaves it out */
	EVENT_LEAF, /* an entry and its exit at once */

	/* An added frame in inlay's own output: func, depth, and EVENT_UNTRACED or EVENT_INFERRED. */
	EVENT_FRAME_OPEN,
	EVENT_FRAME_CLOSE,

	EVENT_COMMENT, /* a task's marker, or a trace event of which the input has only the text */
	EVENT_TRACEPOINT, /* a task's trace event: tracepoint, data and data_size */
	EVENT_TEXT, /* a line that belongs to no task: header, banner, or not understood */

	/*
	 * Records of this CPU are missing just before this point. Binary input knows in advance,
	 * and sends EVENT_GAP where the missing stretch starts.
	 */
	EVENT_LOST,
	EVENT_GAP,
	/* Lines of any CPU were left out by hand, or cut. No stack is known after this. */
	EVENT_OMITTED,

	EVENT_SWITCH, /* pid leaves the CPU to other_pid; a banner's has no EVENT_HAS_TIME */
	EVENT_WAKEUP, /* pid, or the interrupt that struck it, starts to wake other_pid */
	EVENT_SLEPT, /* made by the graph: pid is back from the struct sleep in data */
	EVENT_TASK_NEW, /* pid was made by other_pid, or is a thread of it (EVENT_THREAD) */
	EVENT_TASK_END, /* pid has run for the last time */

	/* A stream has nothing to read. Repeats every EVENT_IDLE_MS for as long as that lasts. */
	EVENT_IDLE,
};

#define EVENT_IDLE_MS 200

enum event_flags {
	EVENT_HAS_TIME = BIT(0),
	EVENT_HAS_DURATION = BIT(1),
	EVENT_HAS_RETVAL = BIT(2),
	EVENT_HARDIRQ = BIT(3), /* or NMI; from the record's flags, where the trace has them */
	EVENT_SOFTIRQ = BIT(4),
	EVENT_TAIL_CALL = BIT(5), /* the return address was return_to_handler; site is NULL */
	EVENT_UNTRACED = BIT(6),
	EVENT_INFERRED = BIT(7),
	EVENT_THREAD = BIT(8),
	EVENT_BANNER = BIT(9), /* an EVENT_TEXT that is part of a task-switch banner */
	/* An added frame on the line of the one before (--compact), or text that goes on a comment. */
	EVENT_JOINED = BIT(10),
	EVENT_ASLEEP = BIT(11), /* the task that an EVENT_SWITCH takes off is not runnable, */
	EVENT_DYING = BIT(12), /* and will never be */
};

/* The kernel's own, in each binary record. */
enum common_flags {
	COMMON_FLAG_IRQS_OFF = BIT(0),
	COMMON_FLAG_NEED_RESCHED_LAZY = BIT(1),
	COMMON_FLAG_NEED_RESCHED = BIT(2),
	COMMON_FLAG_HARDIRQ = BIT(3),
	COMMON_FLAG_SOFTIRQ = BIT(4),
	COMMON_FLAG_PREEMPT_RESCHED = BIT(5),
	COMMON_FLAG_NMI = BIT(6),
	COMMON_FLAG_BH_OFF = BIT(7),
};

/* A stretch of a line, as offsets from its start. Empty if the line has no such part. */
struct span {
	uint32_t start, end;
};

/*
 * A line of text and its parts, so that it can be printed again as it was:
 *
 *    1)   load-65  | + 11.567 us   |      fput(file=0x1); [* <-filp_close+0x2b/0x40 ret=0x0 *]
 *                    [ duration   ]   [in][    head    ]     [      retaddr       ] [retval]
 *
 * The duration runs from its mark up to the bar, and is blank on an entry. The indent is the
 * 2 * depth spaces. The head is NAME(ARGS), the "}" of an exit, or all of a comment.
 * For a line that is neither a call nor a comment, only data and len are set.
 */
struct event_line {
	const char *data; /* no newline, no NUL at the end, not yet escaped */
	uint32_t len;
	struct span duration, indent, head, retaddr, retval;
};

struct event;
struct writer;

/* One kind of trace event. It lasts as long as its source. */
struct tracepoint {
	const char *system, *name; /* NULL if the trace does not describe it */
	bool asked; /* -e names it */
	/* Appends an event of this kind as the kernel would print it, not yet escaped. */
	void (*print)(struct writer *out, const struct event *event);
	/* Reads a field of such an event, extended by its sign. False if it has no such number. */
	bool (*number)(const struct event *event, const char *field, uint64_t *ret);
};

/* A new type gets its fields here. If they point to more, event_copy() must know. */
struct event {
	uint8_t type; /* enum event_type */
	uint8_t nr_args;
	uint16_t flags; /* enum event_flags */
	int16_t depth; /* the kernel's, from 0; in inlay's own output, added frames count too */
	uint16_t cpu;
	int32_t pid;
	union {
		int32_t other_pid;
		/* Of a binary call record: common_flags | common_preempt_count << 8. */
		uint32_t cpu_state;
	};
	const char *comm; /* interned: pid's name at this time; NULL if not known */
	uint64_t time_ns; /* of a leaf: its entry */
	union {
		uint64_t duration_ns;
		uint64_t nr_lost; /* 0 if the trace does not say */
	};
	union {
		uint64_t retval; /* the raw register */
		uint64_t data_size;
	};
	const struct func_ref *func;
	union {
		const struct site_ref *site; /* NULL if the trace has none */
		const struct tracepoint *tracepoint;
	};
	union {
		const uint64_t *args; /* nr_args registers; binary input only */
		const void *data; /* the kernel's record, in the traced machine's byte order */
	};
	/*
	 * Only if the reader was asked to keep lines. Calls from binary input have none; for its
	 * markers, the line is the bare text.
	 */
	const struct event_line *line;
	uint64_t place; /* for messages: the line number in text, else the offset in the file */
};

/*
 * An event's line, arguments and data last only until the next read. event_copy() puts them into
 * @room, which has event_extra_size() bytes and is aligned for a uint64_t.
 */
size_t event_extra_size(const struct event *event);
void event_copy(struct event *to, const struct event *from, void *room);

#endif
