// SPDX-License-Identifier: GPL-2.0-only
#include "input/text_fast.h"

#include <errno.h>

#include "input/bytemask.h"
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

#define MAX_BODY 96
#define NR_BODIES 16384
#define NR_BODY_SLOTS (8 * NR_BODIES)
#define BODY_PROBES 4

/* Where the parts of a line are. The prefix is all before the duration. */
struct layout {
	unsigned int prefix_len, duration_width;
	unsigned int fraction_at; /* of the time; 0 if there is none */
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

struct short_span {
	uint8_t start, end;
};

/* What a body says that has neither arguments nor a return value. */
struct body {
	const struct func_ref *func;
	const struct site_ref *site;
	uint16_t flags;
	uint8_t type, len, head_len;
	struct short_span retaddr;
	char text[MAX_BODY] __attribute__((aligned(VECTOR_SIZE)));
};

struct text_fast {
	struct text_refs *refs;
	struct trace_info *info;

	struct layout layout;
	unsigned int nr_misfits;
	char prefix_mask[MAX_PREFIX];
	char blank[VECTOR_SIZE]; /* an entry's duration column, with its bar */
	/* What follows the decimals, up to the bar, by the number of digits before the point. */
	uint64_t units[MAX_WHOLE_DIGITS + 1], unit_masks[MAX_WHOLE_DIGITS + 1];

	uint64_t generation; /* prefixes of another are forgotten */
	const struct prefix *last; /* NULL if there is none */
	struct prefix prefixes[NR_PREFIXES];

	/* MAX_BODY bytes of ones, then as many zeros: a mask of any length is a window on it. */
	char ones[2 * MAX_BODY];
	size_t nr_bodies;
	uint16_t body_slots[NR_BODY_SLOTS]; /* indexes from 1 */
	struct body bodies[NR_BODIES];
};

struct text_fast *text_fast_new(struct text_refs *refs, struct trace_info *info)
{
	struct text_fast *fast = calloc(1, sizeof(*fast));

	if (!fast)
		return NULL;
	fast->refs = refs;
	fast->info = info;
	fast->generation = 1;
	memset(fast->ones, 0xff, MAX_BODY);
	return fast;
}

void text_fast_free(struct text_fast *fast)
{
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
	memset(fast->blank, ' ', VECTOR_SIZE);
	fast->blank[width] = '|';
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

static inline bool equal_where(const char *a, const char *b, const char *mask, size_t len)
{
	byte_vector differences = {};

#pragma GCC unroll 6
	for (size_t i = 0; i < len; i += VECTOR_SIZE)
		differences |= (load_vector(a + i) ^ load_vector(b + i)) & load_vector(mask + i);
	return vector_is_zero(differences);
}

static inline bool prefix_matches(const struct text_fast *fast, const struct prefix *prefix,
				  const char *at)
{
	if (fast->layout.prefix_len <= MAX_PREFIX / 2)
		return equal_where(prefix->text, at, fast->prefix_mask, MAX_PREFIX / 2);
	return equal_where(prefix->text, at, fast->prefix_mask, MAX_PREFIX);
}

static inline bool read_prefix(struct text_fast *fast, const char *at, struct event *event)
{
	const struct prefix *prefix = fast->last;
	int64_t us = 0;

	if (unlikely(!prefix_matches(fast, prefix, at))) {
		prefix = prefix_slot(fast, at);
		if (prefix->generation != fast->generation || !prefix_matches(fast, prefix, at))
			return false;
		fast->last = prefix;
	}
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
static inline bool read_duration(const struct text_fast *fast, const char *at, struct event *event)
{
	static const bool marks[256] = { [' '] = true, ['+'] = true, ['!'] = true, ['#'] = true };
	const uint64_t zeros = 0x3030303030303030;
	unsigned int width = fast->layout.duration_width;
	bool blank = equal_where(at, fast->blank, fast->ones + MAX_BODY - width - 1, VECTOR_SIZE);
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

/* The name's start and the return address's end tell nearly all bodies apart. */
static inline size_t hash_body(const char *at, size_t len, const char *mask)
{
	const char *tail = at + len - min(len, (size_t)19);
	uint64_t hash = (load_word(at) & load_word(mask)) * 0x9e3779b97f4a7c15 +
			(load_word(at + 8) & load_word(mask + 8)) * 0xc2b2ae3d27d4eb4f +
			(load_word(at + 16) & load_word(mask + 16)) * 0x165667b19e3779f9 +
			(load_word(tail) & load_word(mask)) * 0xff51afd7ed558ccd +
			(load_word(tail + 8) & load_word(mask + 8)) * 0xc4ceb9fe1a85ec53;

	return (hash ^ hash >> 29 ^ len) * 0xd6e8feb86659fd93 >> 40;
}

/* On a miss, *@free_slot is where the body belongs. */
static inline const struct body *find_body(struct text_fast *fast, struct slice text,
					   uint16_t **free_slot)
{
	size_t len = slice_len(text), hash;
	const char *mask;

	if (unlikely(len > MAX_BODY))
		return NULL;
	mask = fast->ones + MAX_BODY - len;
	hash = hash_body(text.at, len, mask);
	for (size_t i = 0; i < BODY_PROBES; i++) {
		uint16_t *slot = &fast->body_slots[(hash + i) % NR_BODY_SLOTS];
		const struct body *body = &fast->bodies[*slot];

		if (unlikely(!*slot)) {
			*free_slot = slot;
			break;
		}
		if (likely((body->len == len) & equal_where(body->text, text.at, mask, MAX_BODY)))
			return body;
	}
	return NULL;
}

static void remember_body(struct text_fast *fast, struct slice text, const struct line_body *parsed,
			  const struct event *event, uint16_t *slot)
{
	struct span retaddr = span_of(parsed->site.text, text.at);
	struct body *body;

	if (++fast->nr_bodies == NR_BODIES) {
		memset(fast->body_slots, 0, sizeof(fast->body_slots));
		fast->nr_bodies = 1;
	}
	*slot = fast->nr_bodies;
	body = &fast->bodies[*slot];
	*body = (struct body){
		.func = event->func,
		.site = event->site,
		.flags = parsed->flags,
		.type = parsed->kind,
		.len = slice_len(text),
		.head_len = slice_len(parsed->head),
		.retaddr = { retaddr.start, retaddr.end },
	};
	memcpy(body->text, text.at, slice_len(text));
}

/* Returns 1 for a call, 0 for anything else, or -ENOMEM. */
static __attribute__((noinline)) int parse_body(struct text_fast *fast, struct slice text,
						uint16_t *slot, struct event *event,
						struct event_line *line)
{
	struct line_body body;

	if (slice_len(text) > MAX_LINE_LENGTH / 2 || !text_body_parse(text, &body) ||
	    body.kind > LINE_LEAF)
		return 0;
	if (text_refs_func(fast->refs, body.function, &event->func) ||
	    text_refs_site(fast->refs, &body, &event->site))
		return -ENOMEM;
	event->type = body.kind;
	event->flags |= body.flags;
	event->retval = body.retval;
	fast->info->content |= body_content(&body);
	if (line) {
		line->head = span_of(body.head, line->data);
		line->retaddr = span_of(body.site.text, line->data);
		line->retval = span_of(body.retval_text, line->data);
	}
	if (slot && slice_empty(body.args) && slice_empty(body.retval_text))
		remember_body(fast, text, &body, event, slot);
	return 1;
}

static inline int read_body(struct text_fast *fast, struct slice text, struct event *event,
			    struct event_line *line)
{
	uint16_t *slot = NULL;
	const struct body *body = find_body(fast, text, &slot);

	if (unlikely(!body))
		return parse_body(fast, text, slot, event, line);
	event->type = body->type;
	event->flags |= body->flags;
	event->func = body->func;
	event->site = body->site;
	if (line) {
		uint32_t start = text.at - line->data;

		line->head = (struct span){ start, start + body->head_len };
		if (body->retaddr.end)
			line->retaddr = (struct span){ start + body->retaddr.start,
						       start + body->retaddr.end };
	}
	return 1;
}

/* Stops at @end, or soon after. */
static inline const char *skip_spaces(const char *at, const char *end)
{
	uint64_t others;

	while (unlikely(!(others = ~match_64(at, ' ')) && at + 64 < end))
		at += 64;
	return others ? at + __builtin_ctzll(others) : end;
}

/* @text has a newline after it. Returns as parse_body() does. */
static inline __attribute__((always_inline)) int read_line(struct text_fast *fast,
							   struct slice text, struct event *event,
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
	return read_body(fast, body, event, line);
}

/* NULL if there is none before @end. Lines are short, so two blocks mostly settle it. */
static inline const char *find_newline(const char *at, const char *end)
{
	uint64_t first = match_64(at, '\n'), second = match_64(at + 64, '\n');
	uint64_t in_second = -(uint64_t)!first, found = first | (second & in_second);

	if (unlikely(!found))
		return memchr(at, '\n', end - at);
	at += (64 & in_second) + __builtin_ctzll(found);
	return at < end ? at : NULL;
}

static inline __attribute__((always_inline)) int read_lines(struct text_fast *fast,
							    struct stream *stream,
							    struct text_batch *batch,
							    uint64_t *number, bool keep_lines)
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
		batch->events[count] = (struct event){ .place = place + 1 };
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
