// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/fast.h"

#include <errno.h>

#include "input/text/bodies.h"
#include "input/text/bytemask.h"
#include "util/clock.h"

#define MAX_LEFT_WIDTH 96
#define NR_KNOWN_LEFTS 4096

#define FRACTION_DIGITS 6
#define MARK_WIDTH 2
#define DECIMALS 3
#define MAX_WHOLE_DIGITS 4
#define MIN_DURATION_WIDTH 12
#define MAX_DURATION_WIDTH 14
#define MARGIN 2

/* Where the parts of a line are. Its left columns are all those before the duration. */
struct line_layout {
	unsigned int left_width, duration_width;
	unsigned int fraction_at; /* of the time; 0 if there is none */
};

/* What the left columns say, but for the fraction of the second. */
struct left_columns {
	char text[MAX_LEFT_WIDTH];
	uint64_t second_ns;
	const struct task_id *task;
	struct task_id own_task;
	uint16_t cpu, flags;
};

struct text_fast {
	struct text_bodies bodies;

	struct line_layout layout;
	char left_mask[MAX_LEFT_WIDTH];
	/* An entry's duration column, with its bar. */
	char blank[VECTOR_SIZE], blank_mask[VECTOR_SIZE];
	/* What follows the decimals, up to the bar, by the number of digits before the point. */
	uint64_t units[MAX_WHOLE_DIGITS + 1], unit_masks[MAX_WHOLE_DIGITS + 1];

	const struct left_columns *last; /* NULL if there is none */
	struct memo known_lefts; /* by their text without the fraction */
};

struct text_fast *text_fast_new(struct trace_info *info)
{
	struct text_fast *fast = calloc(1, sizeof(*fast));

	if (!fast)
		return NULL;
	fast->known_lefts.limit = NR_KNOWN_LEFTS;
	fast->bodies = (struct text_bodies){ .meanings.limit = NR_KNOWN_BODIES, .info = info };
	return fast;
}

void text_fast_free(struct text_fast *fast)
{
	if (!fast)
		return;
	memo_clear(&fast->bodies.meanings);
	memo_clear(&fast->known_lefts);
	free(fast);
}

void text_fast_forget(struct text_fast *fast)
{
	memo_clear(&fast->known_lefts);
	fast->last = NULL;
}

static void set_layout(struct text_fast *fast, struct line_layout layout)
{
	unsigned int width = layout.duration_width;

	text_fast_forget(fast);
	fast->layout = layout;
	memset(fast->left_mask, 0, MAX_LEFT_WIDTH);
	memset(fast->left_mask, 0xff, layout.left_width);
	if (layout.fraction_at)
		memset(fast->left_mask + layout.fraction_at, 0, FRACTION_DIGITS);
	memset(fast->blank, ' ', VECTOR_SIZE);
	fast->blank[width] = '|';
	memset(fast->blank_mask, 0, VECTOR_SIZE);
	memset(fast->blank_mask, 0xff, width + 1);
	for (unsigned int digits = 1; digits <= MAX_WHOLE_DIGITS; digits++) {
		unsigned int bar = width - (MARK_WIDTH + digits + 1 + DECIMALS);
		char unit[sizeof(uint64_t) + 1] = " us     ";

		unit[bar] = '|';
		fast->unit_masks[digits] = UINT64_MAX >> 8 * (sizeof(uint64_t) - 1 - bar);
		/* Where the unit does not fit, nothing matches. */
		fast->units[digits] = bar < strlen(" us") ?
					      UINT64_MAX :
					      load_word(unit) & fast->unit_masks[digits];
	}
}

/* NULL if it is unknown or, with @add, if out of memory. */
static struct left_columns *find_left(struct text_fast *fast, const char *at, bool add)
{
	size_t len = fast->layout.left_width;
	struct left_columns *left;
	char key[MAX_LEFT_WIDTH];

	for (size_t i = 0; i < sizeof(key); i++)
		key[i] = at[i] & fast->left_mask[i];
	left = memo_get(&fast->known_lefts, key, len, sizeof(*left));
	return left || !add ? left : memo_add(&fast->known_lefts, key, len, sizeof(*left));
}

static bool find_layout(const struct text_line *line, struct line_layout *layout)
{
	if (!(line->columns & COLUMN_DURATION))
		return false;
	*layout = (struct line_layout){ line->duration.at - line->text.at,
					slice_len(line->duration) };
	if (line->columns & COLUMN_TIME) {
		if (slice_len(line->fraction) != FRACTION_DIGITS || line->time_ns > INT64_MAX)
			return false;
		layout->fraction_at = line->fraction.at - line->text.at;
	}
	return layout->left_width <= MAX_LEFT_WIDTH &&
	       !memchr(line->text.at, '\n', layout->left_width) &&
	       layout->duration_width >= MIN_DURATION_WIDTH &&
	       layout->duration_width <= MAX_DURATION_WIDTH;
}

int text_fast_learn(struct text_fast *fast, const struct text_line *line,
		    const struct task_id *task)
{
	struct left_columns *left;
	struct line_layout layout;

	if (!find_layout(line, &layout))
		return 0;
	if (memcmp(&layout, &fast->layout, sizeof(layout)) != 0)
		set_layout(fast, layout);
	fast->last = left = find_left(fast, line->text.at, true);
	if (!left)
		return -ENOMEM;
	*left = (struct left_columns){
		.second_ns = line->time_ns - line->time_ns % NSEC_PER_SEC,
		.task = line->columns & COLUMN_TASK ? &left->own_task : task,
		.own_task = *task,
		.cpu = line->cpu,
		.flags = line->body.flags & (EVENT_HAS_TIME | EVENT_HARDIRQ | EVENT_SOFTIRQ),
	};
	memcpy(left->text, line->text.at, layout.left_width);
	return 0;
}

static bool read_left(struct text_fast *fast, const char *at, struct event *event)
{
	const struct left_columns *left = fast->last;
	int64_t us = 0;

	if (!equal_where(left->text, at, fast->left_mask, MAX_LEFT_WIDTH)) {
		left = find_left(fast, at, false);
		if (!left)
			return false;
		fast->last = left;
	}
	if (fast->layout.fraction_at)
		us = word_to_decimal(load_word(at + fast->layout.fraction_at) << 16 | 0x3030);
	event->time_ns = left->second_ns + us * NSEC_PER_USEC;
	event->cpu = left->cpu;
	event->flags = left->flags;
	event->pid = left->task->pid;
	event->comm = left->task->comm;
	return us >= 0;
}

/* Blank, or up to four digits, three decimals and " us". Which it is cannot be predicted. */
static bool read_duration(const struct text_fast *fast, const char *at, struct event *event)
{
	static const bool marks[256] = { [' '] = true, ['+'] = true, ['!'] = true, ['#'] = true };
	const uint64_t zeros = 0x3030303030303030;
	bool blank = equal_where(at, fast->blank, fast->blank_mask, VECTOR_SIZE);
	unsigned int point = __builtin_ctz(match_16(at, '.') >> MARK_WIDTH >> 1 | BIT(3)) + 1;
	const char *number = at + MARK_WIDTH, *unit = number + point + 1 + DECIMALS;
	/* "12.345" becomes "00012345". */
	uint64_t whole = load_word(number) << 8 * (8 - point) | zeros >> 8 * point;
	int64_t ns = word_to_decimal(whole >> 8 * DECIMALS | load_word(unit - DECIMALS) << 40);
	bool timed = (ns >= 0) & (number[point] == '.') & marks[(uint8_t)at[0]] & (at[1] == ' ') &
		     ((load_word(unit) & fast->unit_masks[point]) == fast->units[point]);

	event->duration_ns = ns & -(uint64_t)timed;
	event->flags |= timed * EVENT_HAS_DURATION;
	return timed | blank;
}

/* Stops at @end, or soon after. */
static const char *skip_spaces(const char *at, const char *end)
{
	uint32_t others;

	while (unlikely(!(others = ~match_32(at, ' '))) && at + 32 < end)
		at += 32;
	return others ? at + __builtin_ctz(others) : end;
}

/* @text has a newline after it. Returns as text_bodies_read() does. */
static int read_line(struct text_fast *fast, struct slice text, struct event *event,
		     struct event_line *line)
{
	const char *duration = text.at + fast->layout.left_width;
	const char *indent = duration + fast->layout.duration_width + 1 + MARGIN;
	struct slice body;

	text.end -= text.end[-1] == '\r';
	if (unlikely(indent >= text.end))
		return 0;
	body = (struct slice){ skip_spaces(indent - MARGIN, text.end), text.end };
	if (unlikely(body.at >= body.end || body.at < indent || (body.at - indent) % 2 ||
		     body.at - indent >= 2 * MAX_STACK_DEPTH))
		return 0;
	event->depth = (body.at - indent) / 2;
	if (unlikely(!read_left(fast, text.at, event) || !read_duration(fast, duration, event)))
		return 0;
	if (line) {
		*line = (struct event_line){
			.data = text.at,
			.len = slice_len(text),
			.duration = { duration - text.at, indent - MARGIN - 1 - text.at },
			.indent = { indent - text.at, body.at - text.at },
		};
		event->line = line;
	}
	return text_bodies_read(&fast->bodies, body, event, line);
}

/* Assigning a whole event would make gcc use "rep stos", which is slow to start. */
static void clear_event(struct event *event, uint64_t place)
{
	event->nr_args = 0;
	event->cpu_state = 0;
	event->args = NULL;
	event->line = NULL;
	event->place = place;
}

int text_fast_read(struct text_fast *fast, struct stream *stream, struct text_batch *batch,
		   uint64_t *number)
{
	const char *at = stream->data, *end = at + stream->len;
	/* All of a line that is accepted is checked, so no newline can hide before its body. */
	size_t skip = fast->layout.left_width + fast->layout.duration_width, count = batch->count;
	uint64_t place = *number;
	int result = 0;

	if (!fast->last)
		return 0;
	for (; count < BATCH_SIZE && (size_t)(end - at) > skip; count++) {
		const char *newline = memchr(at + skip, '\n',
					     min(end - at - skip, (size_t)MAX_LINE_LENGTH / 2));

		if (unlikely(!newline))
			break;
		clear_event(&batch->events[count], place + 1);
		result = read_line(fast, (struct slice){ at, newline }, &batch->events[count],
				   batch->keep_lines ? &batch->lines[count] : NULL);
		if (unlikely(result <= 0))
			break;
		at = newline + 1;
		place++;
	}
	stream_consume(stream, at - stream->data);
	batch->count = count;
	*number = place;
	return min(result, 0);
}
