// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stack is the only key that takes lines of its own. Nothing says whether it is kstack or ustack,
 * so its frames must tell, or else those that other entries of the map have in the same place.
 */
#include "input/stacks/bpftrace.h"

#include <errno.h>

#include "util/containers/intern.h"

#define MAX_KEYS 32

/* Sets of the places, among the keys of one map, where such stacks were seen. */
struct map_keys {
	uint32_t kernel, user, any;
};

struct bpftrace_state {
	bool in_entry;
	unsigned int key; /* the place of the one at hand */
	bool has_stack, has_comm;
	int rank; /* of the stack that the sample has so far; 0 for none */
};

/* Takes "@name[" off @text. */
static bool scan_opening(struct slice *text, struct slice *name)
{
	struct slice rest = *text;

	if (!scan_word(&rest, "@"))
		return false;
	while (!slice_empty(rest) && (is_letter(*rest.at) || is_digit(*rest.at) || *rest.at == '_'))
		rest.at++;
	*name = (struct slice){ text->at, rest.at };
	if (!scan_word(&rest, "["))
		return false;
	*text = rest;
	return true;
}

/* Takes "]: VALUE" off the end of @text. */
static bool scan_closing(struct slice *text, struct slice *value)
{
	for (const char *at = text->end; at - text->at >= 2; at--) {
		if (at[-2] == ']' && at[-1] == ':' && (at == text->end || *at == ' ')) {
			*value = slice_trim((struct slice){ at, text->end });
			text->end = at - 2;
			return true;
		}
	}
	return false;
}

bool bpftrace_opens_stack(struct slice text)
{
	struct slice part;

	return scan_opening(&text, &part) && (slice_empty(text) || slice_ends(text, ","));
}

bool bpftrace_closes_stack(struct slice text)
{
	struct slice value;

	return (slice_starts(text, "]") || slice_starts(text, ",")) && scan_closing(&text, &value);
}

static enum frame_side side_of_stack(const struct printed_stack *stack)
{
	enum frame_side side = SIDE_UNKNOWN;

	if (stack->frames[0].side != SIDE_UNKNOWN)
		return stack->frames[0].side;
	for (unsigned int i = 0; i < stack->nr_frames; i++) {
		const struct printed_frame *frame = &stack->frames[i];

		if (frame->hint == HINT_KERNEL)
			return SIDE_KERNEL;
		if (frame->side == SIDE_USER || frame->hint == HINT_USER)
			side = SIDE_USER;
	}
	return side;
}

static struct map_keys *keys_of_map(struct stack_parser *parser)
{
	size_t len = intern_len(parser->event);
	struct map_keys *keys = memo_get(&parser->keys, parser->event, len, sizeof(*keys));

	return keys ?: memo_add(&parser->keys, parser->event, len, sizeof(*keys));
}

/* How likely the stack is the kernel's: 0 if it is not. */
static int rank_stack(const struct map_keys *keys, uint32_t place, enum frame_side side)
{
	if (side == SIDE_KERNEL || (keys->kernel & place))
		return 2;
	return side == SIDE_UNKNOWN && !keys->kernel && !(keys->user & place);
}

/* Gives the sample the frames that were read, if they are its likeliest kernel stack so far. */
static int finish_stack(struct stack_parser *parser, struct bpftrace_state *state)
{
	const struct printed_stack *stack = &parser->stack;
	uint32_t place = BIT(min(state->key, MAX_KEYS - 1U));
	struct map_keys *keys = keys_of_map(parser);
	enum frame_side side;
	int rank, err = 0;

	if (!keys || !stack->nr_frames)
		return keys ? 0 : -ENOMEM;
	side = side_of_stack(stack);
	state->has_stack = true;
	keys->any |= place;
	if (parser->is_surveying) {
		keys->kernel |= side == SIDE_KERNEL ? place : 0;
		keys->user |= side == SIDE_USER ? place : 0;
	}
	rank = rank_stack(keys, place, side);
	if (rank > state->rank) {
		state->rank = rank;
		err = parser_take_frames(parser, stack->nr_frames);
	}
	parser_drop_frames(parser);
	return err;
}

/* The keys between stacks. The first that is no number is taken for the task's name. */
static int parse_keys(struct stack_parser *parser, struct bpftrace_state *state, struct slice text)
{
	int err = finish_stack(parser, state);

	while (!err && !slice_empty(text)) {
		const char *comma = memchr(text.at, ',', slice_len(text));
		struct slice key = slice_trim((struct slice){ text.at, comma ?: text.end });
		struct slice digits = key;
		uint64_t number;

		scan_word(&digits, "-");
		if (scan_word(&digits, "0x") ? scan_hex(&digits, &number) :
					       scan_decimal(&digits, &number))
			key = slice_empty(digits) ? digits : key;
		if (!slice_empty(key) && !state->has_comm) {
			state->has_comm = true;
			err = parser_set_comm(parser, key);
		}
		state->key += comma != NULL;
		text.at = comma ? comma + 1 : text.end;
	}
	return err;
}

static int finish_entry(struct stack_parser *parser, struct bpftrace_state *state,
			struct slice value, struct slice line)
{
	const struct map_keys *keys = keys_of_map(parser);
	uint64_t count;

	state->in_entry = false;
	if (!keys)
		return -ENOMEM;
	/* A sample in user space has an empty kstack, and so looks like an entry of any other map. */
	if (!state->has_stack && !keys->any)
		return PARSE_MORE;
	if (!scan_decimal(&value, &count) || !slice_empty(value) || count > MAX_PRINTED_COUNT)
		return parser_reject(parser, line,
				     "ends a stack whose value is not that of count() or sum()");
	if (!count)
		return PARSE_MORE;
	if (!state->rank)
		parser->sample.type = SAMPLE_USER;
	parser->sample.period = count;
	parser->sample.nr_more = count - 1;
	return PARSE_SAMPLE;
}

static int start_entry(struct stack_parser *parser, struct bpftrace_state *state, struct slice name)
{
	*state = (struct bpftrace_state){ .in_entry = true };
	parser_start_sample(parser);
	parser->event = slice_is(name, "@") ? intern("@map") :
					      intern_bytes(name.at, slice_len(name));
	return parser->event ? 0 : -ENOMEM;
}

static int bpftrace_line(struct stack_parser *parser, void *data, struct slice raw)
{
	struct bpftrace_state *state = data;
	struct slice line, text, name, value;
	struct frame_line frame;
	bool opens, closes;
	int err = 0;

	if (state->in_entry && parser_add_known(parser, raw))
		return PARSE_MORE;
	if (parser_clean(&parser->scratch, raw, &text))
		return -ENOMEM;
	line = text = slice_trim(text);
	opens = scan_opening(&text, &name);
	if (opens && state->in_entry)
		err = parser_reject(parser, line, "comes before the count of the stack above it");
	if (opens && !err)
		err = start_entry(parser, state, name);
	if (err || slice_empty(line))
		return err;
	/* A script may print anything between its maps. */
	if (!state->in_entry)
		return bpftrace_closes_stack(line) ?
			       parser_reject(parser, line, "ends a stack whose start is missing") :
			       PARSE_MORE;

	closes = scan_closing(&text, &value);
	if (!opens && !closes && !slice_starts(text, ",")) {
		frame_line_parse_bpf(text, &frame);
		return parser_add_frame(parser, &frame, raw);
	}
	err = parse_keys(parser, state, text);
	return err || !closes ? err : finish_entry(parser, state, value, line);
}

static int bpftrace_end(struct stack_parser *parser, void *data)
{
	const struct bpftrace_state *state = data;

	return state->in_entry ? parser_reject_end(parser, LACKS_COUNT) : PARSE_MORE;
}

const struct stack_dialect bpftrace_dialect = {
	.name = "bpftrace stacks",
	.state_size = sizeof(struct bpftrace_state),
	.line = bpftrace_line,
	.end = bpftrace_end,
};
