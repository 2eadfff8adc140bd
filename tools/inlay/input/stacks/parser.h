/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parsers of printed stacks share: frames, the stack at hand, and the sample it becomes. */
#ifndef INLAY_INPUT_STACKS_PARSER_H
#define INLAY_INPUT_STACKS_PARSER_H

#include "input/lines.h"
#include "input/stacks/frame_line.h"
#include "input/stacks/hints.h"
#include "trace/info.h"
#include "trace/limits.h"
#include "trace/sample.h"
#include "util/containers/memo.h"

/* Sums of many such counts still fit in 63 bits. */
#define MAX_PRINTED_COUNT MAX_DURATION_NS

#define UNNAMED_EVENT "events"

struct printed_frame {
	const struct site_ref *site; /* NULL unless it may be the kernel's */
	uint8_t side; /* enum frame_side */
	uint8_t hint; /* enum side_hint */
	bool is_inlined;
	bool has_dso; /* which ends the line, and so shows that it is whole */
};

/* The innermost frame is first. */
struct printed_stack {
	struct printed_frame frames[MAX_STACK_DEPTH];
	unsigned int nr_frames;
	bool overflowed;
};

/* What a parser returns for a line, apart from a negative errno. */
enum parse_result {
	PARSE_MORE,
	PARSE_SAMPLE, /* the line completes the sample */
	PARSE_SAMPLE_BEFORE, /* the sample was complete without it: give the line again */
};

struct stack_parser {
	struct trace_info *info;
	struct bad_lines bad;
	uint64_t number; /* of the line */

	/* The start of the text is read twice. What the first time shows is kept here. */
	bool is_surveying;
	bool has_kernel_hints;
	struct memo keys; /* of each bpftrace map */

	struct printed_stack stack;
	struct sample sample; /* but for its counter */
	const char *event; /* that it counts: interned, and as the tool spells it */
	bool period_is_ns;

	struct memo known; /* the raw line of a frame to its struct printed_frame */
	struct writer scratch;
	const char *unknown_comm, *last_comm;
	const struct site_ref *sites[MAX_STACK_DEPTH];
};

struct stack_dialect {
	const char *name; /* for people */
	size_t state_size; /* of its own state, which starts as zeros */
	/* These return an enum parse_result, or a negative errno that was reported. */
	int (*line)(struct stack_parser *parser, void *state, struct slice raw);
	int (*end)(struct stack_parser *parser, void *state);
};

void parser_clear(struct stack_parser *parser);

/* Takes off line ends, colours and the quotes of a mail, and turns tabs into spaces. */
int parser_clean(struct writer *scratch, struct slice raw, struct slice *ret);
/* Counts the line as not understood. Returns PARSE_MORE, or fails under --strict. */
int parser_reject(struct stack_parser *parser, struct slice text, const char *cause);
/* The same for a last stack that has no end. */
#define LACKS_COUNT "is the last, and leaves a stack without its count"
int parser_reject_end(struct stack_parser *parser, const char *cause);

static inline void parser_push(struct stack_parser *parser, struct printed_frame frame)
{
	struct printed_stack *stack = &parser->stack;

	if (stack->nr_frames < MAX_STACK_DEPTH)
		stack->frames[stack->nr_frames++] = frame;
	else
		stack->overflowed = true;
}

/* Adds the frame to the stack, if parser_add_frame() has had the same line before. */
static inline bool parser_add_known(struct stack_parser *parser, struct slice raw)
{
	const struct printed_frame *known = memo_get(&parser->known, raw.at, slice_len(raw),
						     sizeof(*known));

	if (known)
		parser_push(parser, *known);
	return known;
}

/* Adds @line to the stack, and remembers that @raw, unless it is empty, means it. */
int parser_add_frame(struct stack_parser *parser, const struct frame_line *line, struct slice raw);

static inline void parser_drop_frames(struct stack_parser *parser)
{
	parser->stack.nr_frames = 0;
	parser->stack.overflowed = false;
}

/* Starts a sample of an unknown task, which stands for one. */
void parser_start_sample(struct stack_parser *parser);
int parser_set_comm(struct stack_parser *parser, struct slice comm);
/* Gives the sample the first @count frames as its kernel stack. With none, it is of user space. */
int parser_take_frames(struct stack_parser *parser, unsigned int count);

#endif
