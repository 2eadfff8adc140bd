// SPDX-License-Identifier: GPL-2.0-only
/* The user's frames follow the kernel's, and mostly nothing but their names tells where. */
#include "input/stacks/bcc.h"

#include <errno.h>

#include "util/clock.h"
#include "util/containers/intern.h"

/* More digits than these are an address. */
#define MAX_COUNT_DIGITS 15

struct bcc_state {
	/* From the banner. */
	const char *event;
	double ns_per_count;
	bool counts_time; /* and not samples, so that each stack is taken for one */
	bool kernel_only, user_only;

	bool in_stack, is_indented, has_task;
	bool has_delimiter;
	unsigned int nr_kernel_frames; /* before the delimiter */
};

struct bcc_task {
	struct slice comm;
	uint64_t pid;
};

bool bcc_is_banner(struct slice text)
{
	return slice_starts(text, "Sampling at ") || slice_starts(text, "Sampling every ") ||
	       slice_starts(text, "Tracing ");
}

bool bcc_is_count(struct slice text)
{
	uint64_t count;

	return slice_len(text) <= MAX_COUNT_DIGITS && scan_decimal(&text, &count) &&
	       slice_empty(text);
}

/* "- comm (pid)", "comm [pid]", or "target: comm pid" and "waker: comm pid" with the pid optional. */
static bool parse_task(struct slice text, struct bcc_task *ret)
{
	bool has_role = scan_word(&text, "target: ") || scan_word(&text, "waker: ");
	const char *space = memrchr(text.at, ' ', slice_len(text));
	struct slice id = { space ? space + 1 : text.end, text.end };
	const char *close = "";
	bool has_pid;

	if (!has_role) {
		bool has_dash = scan_word(&text, "- ");

		if (!scan_word(&id, has_dash ? "(" : "["))
			return false;
		close = has_dash ? ")" : "]";
	}
	has_pid = scan_decimal(&id, &ret->pid) && slice_is(id, close);
	if (has_pid)
		text.end = max(space, text.at);
	else
		ret->pid = UINT64_MAX;
	ret->comm = slice_trim(text);
	if (slice_len(ret->comm) > strlen("b'") && slice_ends(ret->comm, "'") &&
	    scan_word(&ret->comm, "b'"))
		ret->comm.end--;
	return has_pid || has_role;
}

bool bcc_is_task(struct slice text)
{
	struct bcc_task task;

	return !slice_empty(text) && parse_task(text, &task);
}

static int parse_banner(struct bcc_state *state, struct slice text)
{
	const char *event = UNNAMED_EVENT;
	uint64_t hz;

	*state = (struct bcc_state){ .kernel_only = slice_find(text, " by kernel stack"),
				     .user_only = slice_find(text, " by user stack") };
	if (scan_word(&text, "Sampling at ") && scan_decimal(&text, &hz) && hz) {
		event = "cpu-clock";
		state->ns_per_count = (double)NSEC_PER_SEC / hz;
	} else if (slice_find(text, " time (us)")) {
		event = OFF_CPU_COUNTER;
		state->counts_time = true;
		state->ns_per_count = NSEC_PER_USEC;
	}
	state->event = intern(event);
	return state->event ? 0 : -ENOMEM;
}

/* Where nothing tells, all frames are kept: they then stand under their own names. */
static unsigned int count_kernel_frames(struct stack_parser *parser, const struct bcc_state *state)
{
	const struct printed_stack *stack = &parser->stack;
	bool looks_like_user = false;
	unsigned int count = 0;

	if (state->user_only)
		return 0;
	if (state->has_delimiter)
		return state->nr_kernel_frames;
	if (state->kernel_only || !parser->sample.pid)
		return stack->nr_frames;
	for (unsigned int i = 0; i < stack->nr_frames; i++) {
		const struct printed_frame *frame = &stack->frames[i];

		if (frame->side == SIDE_USER)
			return count ?: i;
		if (frame->side == SIDE_KERNEL || frame->hint == HINT_KERNEL)
			count = i + 1;
		looks_like_user |= frame->hint == HINT_USER;
	}
	parser->has_kernel_hints |= parser->is_surveying && count;
	return count || (looks_like_user && parser->has_kernel_hints) ? count : stack->nr_frames;
}

static int finish_stack(struct stack_parser *parser, struct bcc_state *state, struct slice text)
{
	struct sample *sample = &parser->sample;
	uint64_t count;

	state->in_stack = false;
	scan_decimal(&text, &count);
	if (!count)
		return PARSE_MORE;
	if (count > MAX_PRINTED_COUNT)
		return parser_reject(parser, text, "has a count that is too large");
	parser->event = state->event ?: intern(UNNAMED_EVENT);
	if (!parser->event || parser_take_frames(parser, count_kernel_frames(parser, state)))
		return -ENOMEM;
	parser->period_is_ns = state->ns_per_count > 0;
	sample->period = parser->period_is_ns ? count * state->ns_per_count + 0.5 : count;
	sample->nr_more = state->counts_time ? 0 : count - 1;
	return PARSE_SAMPLE;
}

static void start_stack(struct stack_parser *parser, struct bcc_state *state, bool is_indented)
{
	/* What stands at the margin above an indented stack is a prompt, or the time of day. */
	if (state->in_stack && (state->is_indented || !is_indented))
		return;
	state->in_stack = true;
	state->is_indented = is_indented;
	state->has_task = state->has_delimiter = false;
	parser_start_sample(parser);
}

static int set_task(struct stack_parser *parser, struct bcc_state *state,
		    const struct bcc_task *task)
{
	state->has_task = true;
	if (task->pid <= MAX_LIVE_TASKS) {
		parser->sample.pid = parser->sample.tgid = task->pid;
		parser->info->content |= TRACE_HAS_TASK;
	}
	return parser_set_comm(parser, task->comm);
}

static int parse_stack_line(struct stack_parser *parser, struct bcc_state *state, struct slice text,
			    struct slice raw)
{
	struct frame_line frame;
	struct bcc_task task;

	if (bcc_is_count(text))
		return finish_stack(parser, state, text);
	if (parse_task(text, &task))
		return set_task(parser, state, &task);
	if (slice_is(text, "--")) {
		state->has_delimiter = true;
		state->nr_kernel_frames = parser->stack.nr_frames;
		return PARSE_MORE;
	}
	/* offwaketime: above this stands the waker's stack, and below it that of the sleeper. */
	if (slice_starts(text, "-- ") && slice_ends(text, " --")) {
		state->has_delimiter = false;
		parser_drop_frames(parser);
		return PARSE_MORE;
	}
	frame_line_parse_bpf(text, &frame);
	frame.is_marked_kernel |= slice_starts(text, "[Missed Kernel Stack");
	return parser_add_known(parser, raw) ? PARSE_MORE : parser_add_frame(parser, &frame, raw);
}

static int bcc_line(struct stack_parser *parser, void *data, struct slice raw)
{
	struct bcc_state *state = data;
	struct slice line, text;

	if (state->in_stack && state->is_indented && slice_starts(raw, " ") &&
	    parser_add_known(parser, raw))
		return PARSE_MORE;
	if (parser_clean(&parser->scratch, raw, &line))
		return -ENOMEM;
	text = slice_trim(line);
	if (bcc_is_banner(text))
		return parse_banner(state, text);
	if (slice_empty(text) || slice_is(text, "[...]") || slice_is(text, "^C")) {
		bool is_lost = state->in_stack && (state->is_indented || state->has_task);

		state->in_stack = false;
		return is_lost ? parser_reject(parser, text, "follows a stack that has no count") :
				 PARSE_MORE;
	}
	start_stack(parser, state, text.at > line.at);
	return parse_stack_line(parser, state, text, raw);
}

static int bcc_end(struct stack_parser *parser, void *data)
{
	const struct bcc_state *state = data;

	return state->in_stack && (state->is_indented || state->has_task) ?
		       parser_reject_end(parser, LACKS_COUNT) :
		       PARSE_MORE;
}

const struct stack_dialect bcc_dialect = {
	.name = "bcc stacks",
	.state_size = sizeof(struct bcc_state),
	.line = bcc_line,
	.end = bcc_end,
};
