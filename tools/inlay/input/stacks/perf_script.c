// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/perf_script.h"

#include <errno.h>
#include <inttypes.h>

#include "input/stacks/perf_header.h"
#include "trace/event.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/text/prefix.h"

struct perf_state {
	bool in_sample;
	bool has_own_frame; /* in its header, which a call graph replaces */
	bool is_unsure; /* the header had no time and no event, and is one only if a frame follows */
	bool after_blank, skips_frames;
	bool expects_dso; /* the sample before ended in one */
};

/* If one sample has a time, all do, and a line without one starts none. */
static bool has_times(const struct stack_parser *parser)
{
	return parser->info->content & TRACE_HAS_TIME;
}

/* A tracepoint takes its sample in a function that it has called. */
static bool is_tracepoint(const char *event)
{
	const char *colon = strchr(event, ':');

	return colon && !starts_with(event, "probe:") && !strchr(event, '/') &&
	       colon[1 + strspn(colon + 1, "ukhpPGHSDIWebRX")];
}

static int finish_sample(struct stack_parser *parser, struct perf_state *state, int result)
{
	const struct printed_stack *stack = &parser->stack;
	unsigned int count = 0;

	state->in_sample = false;
	if (state->is_unsure && !stack->nr_frames)
		return PARSE_MORE;
	state->expects_dso = stack->nr_frames && stack->frames[stack->nr_frames - 1].has_dso;
	while (count < stack->nr_frames && stack->frames[count].site)
		count++;
	if (parser_take_frames(parser, count))
		return -ENOMEM;
	if (!stack->nr_frames)
		parser->sample.type = SAMPLE_KERNEL;
	else if (stack->frames[0].side == SIDE_GUEST)
		parser->sample.type = SAMPLE_GUEST;
	return result;
}

static int32_t task_id(uint64_t id)
{
	return id <= MAX_LIVE_TASKS ? (int32_t)id : PID_UNKNOWN;
}

static int set_event(struct stack_parser *parser, struct slice event)
{
	if (slice_empty(event))
		event = (struct slice){ UNNAMED_EVENT, &UNNAMED_EVENT[strlen(UNNAMED_EVENT)] };
	if (parser->event && slice_is(event, parser->event))
		return 0;
	parser->event = intern_bytes(event.at, strnlen(event.at, slice_len(event)));
	return parser->event ? 0 : -ENOMEM;
}

static int start_sample(struct stack_parser *parser, struct perf_state *state,
			const struct perf_header *header)
{
	struct slice own = perf_header_frame(header);
	struct sample *sample = &parser->sample;
	struct frame_line frame;

	parser_start_sample(parser);
	if (set_event(parser, header->event) || parser_set_comm(parser, header->comm))
		return -ENOMEM;
	if (header->has_pid) {
		sample->pid = task_id(header->tid);
		sample->tgid = task_id(header->pid);
	}
	sample->cpu = header->has_cpu ? min(header->cpu, (uint64_t)MAX_CPUS - 1) : 0;
	sample->time_ns = header->time_ns;
	sample->period = header->has_period ? header->period : 1;
	sample->stack.interrupted = !is_tracepoint(parser->event);
	parser->period_is_ns = header->has_period && (starts_with(parser->event, "cpu-clock") ||
						      starts_with(parser->event, "task-clock") ||
						      starts_with(parser->event, OFF_CPU_COUNTER));
	parser->info->content |= (header->has_time ? TRACE_HAS_TIME : 0) |
				 (header->has_cpu ? TRACE_HAS_CPU : 0) |
				 (header->has_pid ? TRACE_HAS_TASK : 0);

	state->in_sample = true;
	state->skips_frames = false;
	state->has_own_frame = !slice_empty(own);
	if (!state->has_own_frame || parser_add_known(parser, own))
		return PARSE_MORE;
	frame_line_parse_perf(own, &frame);
	return parser_add_frame(parser, &frame, own);
}

/* The kernel's map tells where it was loaded: "[0x...(0x...) @ 0xADDRESS]: x [kernel.kallsyms]_text". */
static int note_map(struct stack_parser *parser, struct slice text)
{
	const char *anchor;
	uint64_t addr;

	if (!scan_past(&text, " @ 0x") || !scan_hex(&text, &addr) ||
	    !scan_past(&text, " [kernel.kallsyms]") || slice_empty(text))
		return 0;
	anchor = intern_printf("%.*s %" PRIx64, (int)slice_len(text), text.at, addr);
	return anchor ? trace_info_set_fact(parser->info, FACT_ANCHOR, anchor) : -ENOMEM;
}

/* A record that is no sample, which perf prints with --show-lost-events and the like. */
static int note_record(struct stack_parser *parser, struct slice text)
{
	struct sampling *sampling = &parser->info->sampling;
	uint64_t count;

	if (parser->is_surveying)
		return slice_starts(text, "MMAP") ? note_map(parser, text) : 0;
	if (scan_word(&text, "LOST lost ") && scan_decimal(&text, &count))
		sampling->nr_lost += min(count, (uint64_t)UINT32_MAX);
	sampling->nr_throttles += slice_starts(text, "THROTTLE");
	return 0;
}

static int note_comment(struct stack_parser *parser, struct slice text)
{
	if (!parser->is_surveying || !scan_word(&text, "# os release : "))
		return 0;
	parser->info->release = intern_bytes(text.at, slice_len(text));
	return parser->info->release ? 0 : -ENOMEM;
}

/* With -F +srcline, a frame is followed by "file:line", or by "file[address]" for want of one. */
static bool is_srcline(struct slice text, bool *is_inlined)
{
	*is_inlined = slice_ends(text, " (inlined)");
	if (*is_inlined)
		text.end -= strlen(" (inlined)");
	if (slice_empty(text) || slice_find(text, " "))
		return false;
	if (slice_ends(text, "]"))
		return slice_find(text, "[");
	return (is_digit(text.end[-1]) || text.end[-1] == '?') && slice_find(text, ":");
}

/* Whether a frame that starts a line of its own can only be one: a task may be called "cc1". */
static bool is_sure_frame(const struct frame_line *frame)
{
	return !slice_empty(frame->dso) || frame->has_offset || frame->is_inlined ||
	       frame_line_side(frame) == SIDE_KERNEL;
}

/* Makes room for a frame on a line of its own. Returns 1 if it is to be added, 0, or an error. */
static int admit_frame(struct stack_parser *parser, struct perf_state *state, struct slice raw)
{
	if (state->in_sample) {
		if (state->has_own_frame)
			parser_drop_frames(parser);
		state->has_own_frame = false;
		return 1;
	}
	if (state->skips_frames)
		return 0;
	/* With -F ip,sym the header is an empty line. */
	if (state->after_blank && !has_times(parser))
		return start_sample(parser, state, &(struct perf_header){}) ?: 1;
	state->skips_frames = true;
	return parser_reject(parser, raw, "starts a stack that has no sample's line above it");
}

static int add_frame(struct stack_parser *parser, struct perf_state *state,
		     const struct frame_line *frame, struct slice raw)
{
	int admitted = admit_frame(parser, state, raw);

	if (admitted <= 0 || parser_add_known(parser, raw))
		return min(admitted, 0);
	return parser_add_frame(parser, frame, raw);
}

static int parse_header(struct stack_parser *parser, struct perf_state *state,
			const struct perf_header *header, bool is_sure, struct slice text)
{
	if (state->in_sample) {
		int result = finish_sample(parser, state, PARSE_SAMPLE_BEFORE);

		if (result != PARSE_MORE)
			return result;
	}
	if (scan_past(&text, "PERF_RECORD_"))
		return note_record(parser, text);
	state->is_unsure = !is_sure;
	return start_sample(parser, state, header);
}

static int parse_text(struct stack_parser *parser, struct perf_state *state, struct slice text,
		      struct slice raw)
{
	struct slice trimmed = slice_trim(text);
	bool is_sure, is_frame, is_inlined;
	struct perf_header header;
	struct frame_line frame;

	is_sure = perf_header_parse(text, &header);
	if (header.has_time && (*trimmed.at != '#' || header.has_pid))
		return parse_header(parser, state, &header, true, text);
	if (*trimmed.at == '#')
		return note_comment(parser, trimmed);
	if (slice_starts(trimmed, "PERF_RECORD_"))
		return PARSE_MORE;

	is_frame = frame_line_parse_perf(trimmed, &frame);
	if (is_frame && (*raw.at == '\t' || (!(is_sure && header.has_pid) &&
					     (state->in_sample || is_sure_frame(&frame)))))
		return add_frame(parser, state, &frame, raw);
	if (state->in_sample && parser->stack.nr_frames && is_srcline(trimmed, &is_inlined)) {
		parser->stack.frames[parser->stack.nr_frames - 1].is_inlined |= is_inlined;
		return PARSE_MORE;
	}
	if (!has_times(parser) && (is_sure || !state->in_sample))
		return parse_header(parser, state, &header, is_sure, text);
	return parser_reject(parser, trimmed, "is neither a sample nor a frame");
}

static int perf_line(struct stack_parser *parser, void *data, struct slice raw)
{
	struct perf_state *state = data;
	struct slice text;
	int result;

	if (state->in_sample && !state->has_own_frame && parser_add_known(parser, raw))
		return PARSE_MORE;
	if (parser_clean(&parser->scratch, raw, &text))
		return -ENOMEM;
	if (slice_empty(slice_trim(text))) {
		state->after_blank = true;
		state->skips_frames = false;
		return state->in_sample ? finish_sample(parser, state, PARSE_SAMPLE) : PARSE_MORE;
	}
	result = parse_text(parser, state, text, raw);
	state->after_blank = false;
	return result;
}

/* perf ends a call graph with an empty line. Without that, the text may have been cut anywhere. */
static int perf_end(struct stack_parser *parser, void *data)
{
	struct printed_stack *stack = &parser->stack;
	struct perf_state *state = data;
	bool has_graph = stack->nr_frames && !state->has_own_frame;
	struct printed_frame last = {};

	if (!state->in_sample || (state->is_unsure && !stack->nr_frames))
		return PARSE_MORE;
	if (stack->nr_frames)
		last = stack->frames[stack->nr_frames - 1];
	if (!last.has_dso && (has_graph || state->expects_dso))
		return parser_reject_end(parser, "is the last, and its sample seems to be cut");
	if (has_graph && last.site && hint_of(last.site->symbol ?: "") != HINT_KERNEL)
		stack->overflowed = true;
	return finish_sample(parser, state, PARSE_SAMPLE);
}

bool perf_script_is_typical(struct slice text)
{
	struct perf_header header;
	struct frame_line frame;

	if (perf_header_parse(text, &header) && (header.has_time || header.has_pid))
		return (header.has_time && header.has_pid && header.has_period) ||
		       (frame_line_parse_perf(perf_header_frame(&header), &frame) &&
			is_sure_frame(&frame));
	return frame_line_parse_perf(slice_trim(text), &frame) &&
	       (!slice_empty(frame.dso) || frame_line_side(&frame) == SIDE_KERNEL);
}

const struct stack_dialect perf_script_dialect = {
	.name = "perf script text",
	.state_size = sizeof(struct perf_state),
	.line = perf_line,
	.end = perf_end,
};
