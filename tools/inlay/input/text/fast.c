// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/fast.h"

#include "input/text/bodies.h"
#include "input/text/bytemask.h"
#include "input/text/columns.h"
#include "util/clock.h"

#define MAX_PREFIX 96
#define NR_PREFIXES 1024
/* An odd line, such as one whose duration widens its column, does not change the layout. */
#define MAX_MISFITS 4

#define FRACTION_DIGITS 6
#define MARK_WIDTH 2
#define DECIMALS 3
#define MAX_WHOLE_DIGITS 4
#define MIN_DURATION_WIDTH 12
#define MAX_DURATION_WIDTH 14
#define MARGIN 2

/* Where the parts of a line are. The prefix is all before the duration. */
struct layout {
	unsigned int prefix_len, duration_width;
	unsigned int fraction_at; /* of the time; 0 if there is none */
	unsigned int task_at, task_width; /* 0 unless the kernel's field follows a CPU column */
};

/* What a prefix says, but for the fraction of its second. */
struct prefix {
	char text[MAX_PREFIX];
	uint64_t generation;
	uint64_t second_ns;
	const struct task_id *task;
	struct task_id own_task;
	uint16_t cpu, flags;
};

struct text_fast {
	struct text_bodies *bodies;

	struct layout layout;
	unsigned int nr_misfits;
	char prefix_mask[MAX_PREFIX], taskless_mask[MAX_PREFIX];
	char blank[VECTOR_SIZE],
		blank_mask[VECTOR_SIZE]; /* an entry's duration column, with its bar */
	/* What follows the decimals, up to the bar, by the number of digits before the point. */
	uint64_t units[MAX_WHOLE_DIGITS + 1], unit_masks[MAX_WHOLE_DIGITS + 1];

	uint64_t generation; /* prefixes of another are forgotten */
	const struct prefix *last; /* NULL if there is none */
	struct prefix prefixes[NR_PREFIXES];
};

struct text_fast *text_fast_new(struct text_refs *refs, struct trace_info *info)
{
	struct text_fast *fast __cleanup(memory_release) = calloc(1, sizeof(*fast));

	if (!fast)
		return NULL;
	fast->generation = 1;
	fast->bodies = text_bodies_new(refs, info);
	return fast->bodies ? take(fast) : NULL;
}

void text_fast_free(struct text_fast *fast)
{
	if (fast)
		free(fast->bodies);
	free(fast);
}

void text_fast_forget(struct text_fast *fast)
{
	fast->generation++;
	fast->last = NULL;
}

static void set_layout(struct text_fast *fast, struct layout layout)
{
	unsigned int width = layout.duration_width;

	text_fast_forget(fast);
	fast->layout = layout;
	memset(fast->prefix_mask, 0, MAX_PREFIX);
	memset(fast->prefix_mask, 0xff, layout.prefix_len);
	if (layout.fraction_at)
		memset(fast->prefix_mask + layout.fraction_at, 0, FRACTION_DIGITS);
	memcpy(fast->taskless_mask, fast->prefix_mask, MAX_PREFIX);
	memset(fast->taskless_mask + layout.task_at, 0, layout.task_width);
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

static struct prefix *prefix_slot(struct text_fast *fast, const char *at)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < fast->layout.prefix_len; i += sizeof(hash))
		hash = (hash + (load_word(at + i) & load_word(fast->prefix_mask + i))) *
		       0x9e3779b97f4a7c15;
	return &fast->prefixes[hash_pair(hash, hash >> 32) % NR_PREFIXES];
}

static bool find_layout(const struct text_line *line, struct layout *layout)
{
	if (!(line->columns & COLUMN_DURATION))
		return false;
	*layout = (struct layout){ line->duration.at - line->text.at, slice_len(line->duration) };
	if ((line->columns & COLUMN_CPU) && !slice_empty(line->task_field)) {
		layout->task_at = line->task_field.at - line->text.at;
		layout->task_width = slice_len(line->task_field);
	}
	if (line->columns & COLUMN_TIME) {
		if (slice_len(line->fraction) != FRACTION_DIGITS || line->time_ns > INT64_MAX)
			return false;
		layout->fraction_at = line->fraction.at - line->text.at;
	}
	return layout->prefix_len <= MAX_PREFIX &&
	       !memchr(line->text.at, '\n', layout->prefix_len) &&
	       layout->duration_width >= MIN_DURATION_WIDTH &&
	       layout->duration_width <= MAX_DURATION_WIDTH;
}

void text_fast_learn(struct text_fast *fast, const struct text_line *line,
		     const struct task_id *task)
{
	struct prefix *prefix;
	struct layout layout;

	if (!find_layout(line, &layout))
		return;
	if (memcmp(&layout, &fast->layout, sizeof(layout)) != 0) {
		if (fast->last && ++fast->nr_misfits < MAX_MISFITS)
			return;
		set_layout(fast, layout);
	}
	fast->nr_misfits = 0;
	fast->last = prefix = prefix_slot(fast, line->text.at);
	*prefix = (struct prefix){
		.generation = fast->generation,
		.second_ns = line->time_ns - line->time_ns % NSEC_PER_SEC,
		.task = line->columns & COLUMN_TASK ? &prefix->own_task : task,
		.own_task = *task,
		.cpu = line->cpu,
		.flags = line->body.flags & (EVENT_HAS_TIME | EVENT_HARDIRQ | EVENT_SOFTIRQ),
	};
	memcpy(prefix->text, line->text.at, layout.prefix_len);
}

static inline bool prefix_matches(const struct text_fast *fast, const struct prefix *prefix,
				  const char *at)
{
	if (fast->layout.prefix_len <= MAX_PREFIX / 2)
		return equal_where(prefix->text, at, fast->prefix_mask, MAX_PREFIX / 2);
	return equal_where(prefix->text, at, fast->prefix_mask, MAX_PREFIX);
}

/* A prefix that is the last one but for its task needs no more parsing than that. */
static bool learn_task(struct text_fast *fast, const char *at, struct prefix *prefix)
{
	const char *start = at + fast->layout.task_at;
	struct slice field = { start, start + fast->layout.task_width };
	struct line_task task;
	struct task_id id;

	if (!equal_where(fast->last->text, at, fast->taskless_mask, MAX_PREFIX) ||
	    !all_plain(field) || !column_parse_task(field, &task) || text_refs_task(&task, &id))
		return false;
	memmove(prefix, fast->last, sizeof(*prefix));
	memcpy(prefix->text, at, MAX_PREFIX);
	prefix->own_task = id;
	prefix->task = &prefix->own_task;
	return true;
}

static bool find_prefix(struct text_fast *fast, const char *at)
{
	struct prefix *prefix = prefix_slot(fast, at);

	if ((prefix->generation != fast->generation || !prefix_matches(fast, prefix, at)) &&
	    !learn_task(fast, at, prefix))
		return false;
	fast->last = prefix;
	return true;
}

static __always_inline bool read_prefix(struct text_fast *fast, const char *at, struct event *event)
{
	const struct prefix *prefix;
	int64_t us = 0;

	if (unlikely(!prefix_matches(fast, fast->last, at) && !find_prefix(fast, at)))
		return false;
	prefix = fast->last;
	if (fast->layout.fraction_at)
		us = word_to_decimal(load_word(at + fast->layout.fraction_at) << 16 | 0x3030);
	event->time_ns = prefix->second_ns + us * NSEC_PER_USEC;
	event->cpu = prefix->cpu;
	event->flags = prefix->flags;
	event->pid = prefix->task->pid;
	event->comm = prefix->task->comm;
	return us >= 0;
}

/* Blank, or up to four digits, three decimals and " us". Which it is cannot be predicted. */
static __always_inline bool read_duration(const struct text_fast *fast, const char *at,
					  struct event *event)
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
static inline const char *skip_spaces(const char *at, const char *end)
{
	uint32_t others;

	while (unlikely(!(others = ~match_32(at, ' '))) && at + 32 < end)
		at += 32;
	return others ? at + __builtin_ctz(others) : end;
}

/* @text has a newline after it. Returns as text_bodies_read() does. */
static __always_inline int read_line(struct text_fast *fast, struct slice text, struct event *event,
				     struct event_line *line)
{
	const char *duration = text.at + fast->layout.prefix_len;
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
	if (unlikely(!read_prefix(fast, text.at, event) || !read_duration(fast, duration, event)))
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
	return text_bodies_read(fast->bodies, body, event, line);
}

/* NULL if there is none before @end. Lines are short, so two blocks mostly settle it. */
static inline const char *find_newline(const char *at, const char *end)
{
	uint64_t first = match_64(at, '\n'), second = match_64(at + 64, '\n');
	uint64_t in_second = -(uint64_t)!first, found = first | (second & in_second);

	if (unlikely(!found))
		return memchr(at, '\n', min(end - at, (ptrdiff_t)MAX_LINE_LENGTH / 2));
	at += (64 & in_second) + __builtin_ctzll(found);
	return at < end ? at : NULL;
}

/* Assigning a whole event would make gcc use "rep stos", which is slow to start. */
static inline void clear_event(struct event *event, uint64_t place)
{
	event->nr_args = 0;
	event->cpu_state = 0;
	event->args = NULL;
	event->line = NULL;
	event->place = place;
}

static __always_inline int read_lines(struct text_fast *fast, struct stream *stream,
				      struct text_batch *batch, uint64_t *number, bool keep_lines)
{
	const char *at = stream->data, *end = at + stream->len;
	/* All of a line that is accepted is checked, so no newline can hide before its body. */
	size_t skip = fast->layout.prefix_len + fast->layout.duration_width, count = batch->count;
	uint64_t place = *number;
	int result = 0;

	for (; count < BATCH_SIZE && (size_t)(end - at) > skip; count++) {
		const char *newline = find_newline(at + skip, end);

		if (unlikely(!newline))
			break;
		clear_event(&batch->events[count], place + 1);
		result = read_line(fast, (struct slice){ at, newline }, &batch->events[count],
				   keep_lines ? &batch->lines[count] : NULL);
		if (unlikely(result <= 0))
			break;
		at = newline + 1;
		place++;
	}
	if (count != batch->count)
		fast->nr_misfits = 0;
	stream_consume(stream, at - stream->data);
	batch->count = count;
	*number = place;
	return min(result, 0);
}

int text_fast_read(struct text_fast *fast, struct stream *stream, struct text_batch *batch,
		   uint64_t *number)
{
	if (!fast->last)
		return 0;
	if (batch->keep_lines)
		return read_lines(fast, stream, batch, number, true);
	return read_lines(fast, stream, batch, number, false);
}
