/* SPDX-License-Identifier: GPL-2.0-only */
/* What one line of a text trace says, with no regard to the lines around it. */
#ifndef INLAY_INPUT_TEXT_LINE_H
#define INLAY_INPUT_TEXT_LINE_H

#include "input/scan.h"
#include "trace/event.h"

/* The most that one write to trace_marker stores. */
#define MAX_MARKER_LENGTH 4096

enum line_kind {
	/* These have the value of their event. */
	LINE_ENTRY = EVENT_ENTRY,
	LINE_EXIT = EVENT_EXIT,
	LINE_LEAF = EVENT_LEAF,
	LINE_FRAME_OPEN = EVENT_FRAME_OPEN,
	LINE_FRAME_CLOSE = EVENT_FRAME_CLOSE,
	LINE_COMMENT = EVENT_COMMENT,

	LINE_RECORD, /* any other record, in the layout "comm-pid [cpu] time: ..." */
	LINE_IRQ_BEGIN, /* ==========> */
	LINE_IRQ_END,

	LINE_BANNER, /* the middle line of a task switch */
	LINE_RULE, /* the dashes around it */
	LINE_BLANK,
	LINE_HEADER, /* starts with '#' */
	LINE_TASK, /* "# task: COMM-PID", from --per-task */
	LINE_CHATTER, /* what tracing tools print around a trace */
	LINE_LOST,
	LINE_OMITTED,

	LINE_DAMAGED, /* starts as a line of a trace, and does not go on so */
	LINE_UNKNOWN,
};

enum line_columns {
	COLUMN_TIME = BIT(0),
	COLUMN_CPU = BIT(1),
	COLUMN_TASK = BIT(2),
	COLUMN_FLAGS = BIT(3),
	COLUMN_DURATION = BIT(4),
	COLUMN_EVENT = BIT(5), /* trace-cmd's "funcgraph_entry:" */
};

/* How surely its columns mark a line as part of a trace. */
enum line_rank {
	RANK_BARE, /* "f();" could be C */
	RANK_NUMBERED, /* "1) f();" could be a list */
	RANK_COLUMNS,
};

struct line_task {
	struct slice comm; /* empty if not known */
	int32_t pid;
	bool exact; /* the field is as wide as its printer makes it, so nobody has edited it */
};

/* "name [module]" */
struct line_symbol {
	struct slice name, module;
};

struct line_site {
	struct slice text; /* from "<-" on; empty if there is no return address */
	struct line_symbol symbol;
	uint64_t offset, size, addr;
};

/* What follows the indentation. */
struct line_body {
	enum line_kind kind;
	unsigned int flags; /* enum event_flags */
	struct slice head;
	struct slice function; /* "name [module]"; of added frames, a list joined by " > " */
	struct slice args;
	struct line_site site;
	struct slice retval_text;
	uint64_t retval;
	bool unclosed; /* a comment that goes on in the next line */
};

struct text_line {
	struct slice text; /* without what people and logs have wrapped around it */
	struct slice prefix; /* what came before that */
	struct line_body body; /* its kind and flags are those of the whole line */
	unsigned int columns; /* enum line_columns */
	uint64_t time_ns, duration_ns, cpu, nr_lost;
	int64_t depth; /* or DEPTH_UNKNOWN */
	struct line_task task, next_task;
	struct slice fraction; /* the time's digits after the point */
	struct slice task_field; /* empty unless it has the kernel's width */
	struct slice after_cpu, duration, indent;
};

static inline bool line_is_call(const struct text_line *line)
{
	return line->body.kind <= LINE_LEAF;
}

/* A call, or a frame that inlay added. */
static inline bool line_is_frame(const struct text_line *line)
{
	return line->body.kind <= LINE_FRAME_CLOSE;
}

/* Whether it says on which CPU, or in which task, it happened. */
static inline bool line_has_owner(const struct text_line *line)
{
	return line->body.kind <= LINE_IRQ_END;
}

static inline enum line_rank line_rank(const struct text_line *line)
{
	if (line->columns & ~COLUMN_CPU)
		return RANK_COLUMNS;
	return line->columns ? RANK_NUMBERED : RANK_BARE;
}

#endif
