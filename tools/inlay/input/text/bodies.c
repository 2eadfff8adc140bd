// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/bodies.h"

#include <errno.h>

#include "input/text/batch.h"
#include "input/text/bytemask.h"

#define MAX_BODY 144
#define COMMON_BODY 80
#define NR_BODIES 16384
#define NR_SLOTS (2 * NR_BODIES)
#define MAX_PROBES 8
#define MAX_HEX_DIGITS 16

/* What a body says. The spans count from its start. */
struct meaning {
	const struct func_ref *func;
	const struct site_ref *site;
	uint64_t retval;
	uint16_t flags;
	uint8_t type;
	uint32_t head_len;
	struct span retaddr, retval_span;
};

struct body {
	struct meaning meaning;
	size_t len;
	char text[MAX_BODY];
};

struct text_bodies {
	struct text_refs *refs;
	struct trace_info *info;
	struct meaning uncached;
	/* MAX_BODY bytes of ones, then as many zeros: a mask of any length is a window on it. */
	char ones[2 * MAX_BODY];
	size_t count;
	uint16_t slots[NR_SLOTS]; /* indexes from 1 */
	struct body bodies[NR_BODIES];
};

struct text_bodies *text_bodies_new(struct text_refs *refs, struct trace_info *info)
{
	struct text_bodies *bodies = malloc(sizeof(*bodies));

	if (!bodies)
		return NULL;
	memset(bodies, 0, offsetof(struct text_bodies, bodies));
	memset(bodies->ones, 0xff, MAX_BODY);
	bodies->refs = refs;
	bodies->info = info;
	return bodies;
}

/* The name's start and the return address's end tell nearly all bodies apart. */
static __always_inline size_t hash_body(const char *at, size_t len, const char *mask)
{
	const char *tail = at + len - min(len, (size_t)28);
	uint64_t hash = len;

	hash += (load_word(at) & load_word(mask)) * 0x9e3779b97f4a7c15;
	hash += (load_word(at + 8) & load_word(mask + 8)) * 0xc2b2ae3d27d4eb4f;
	hash += (load_word(tail + 9) & load_word(mask + 9)) * 0xff51afd7ed558ccd;
	hash += (load_word(tail + 17) & load_word(mask + 17)) * 0xc4ceb9fe1a85ec53;
	return (hash ^ hash >> 29) * 0xd6e8feb86659fd93 >> 40;
}

/* On a miss, *@free_slot is where the body belongs, if there is room. */
static __always_inline const struct meaning *find(struct text_bodies *bodies, struct slice text,
						  uint16_t **free_slot)
{
	size_t len = slice_len(text), hash;
	const char *mask;

	if (unlikely(len > MAX_BODY))
		return NULL;
	mask = bodies->ones + MAX_BODY - len;
	hash = hash_body(text.at, len, mask);
	for (size_t i = 0; i < MAX_PROBES; i++) {
		uint16_t *slot = &bodies->slots[(hash + i) % NR_SLOTS];
		const struct body *body = &bodies->bodies[*slot];

		if (unlikely(!*slot)) {
			*free_slot = slot;
			break;
		}
		if (likely(body->len == len &&
			   equal_where(body->text, text.at, mask, COMMON_BODY)) &&
		    (likely(len <= COMMON_BODY) ||
		     equal_where(body->text + COMMON_BODY, text.at + COMMON_BODY,
				 mask + COMMON_BODY, MAX_BODY - COMMON_BODY)))
			return &body->meaning;
	}
	return NULL;
}

static struct meaning *add(struct text_bodies *bodies, struct slice text, uint16_t *slot)
{
	struct body *body;

	if (++bodies->count == NR_BODIES) {
		memset(bodies->slots, 0, sizeof(bodies->slots));
		bodies->count = 1;
	}
	*slot = bodies->count;
	body = &bodies->bodies[*slot];
	body->len = slice_len(text);
	memcpy(body->text, text.at, body->len);
	memset(body->text + body->len, 0, MAX_BODY - body->len);
	return &body->meaning;
}

static noinline int parse(struct text_bodies *bodies, struct slice text, uint16_t *slot,
			  const struct meaning **ret)
{
	const struct func_ref *func;
	const struct site_ref *site;
	struct meaning *meaning;
	struct line_body body;

	if (!text_body_parse(text, &body) || body.kind > LINE_LEAF)
		return 0;
	if (text_refs_func(bodies->refs, body.function, &func) ||
	    text_refs_site(bodies->refs, &body, &site))
		return -ENOMEM;
	bodies->info->content |= body_content(&body);
	*ret = meaning = slot ? add(bodies, text, slot) : &bodies->uncached;
	*meaning = (struct meaning){
		.func = func,
		.site = site,
		.retval = body.retval,
		.flags = body.flags,
		.type = body.kind,
		.head_len = slice_len(body.head),
		.retaddr = span_of(body.site.text, text.at),
		.retval_span = span_of(body.retval_text, text.at),
	};
	return 1;
}

static __always_inline int look_up(struct text_bodies *bodies, struct slice text,
				   const struct meaning **ret)
{
	uint16_t *slot = NULL;

	*ret = find(bodies, text, &slot);
	return likely(*ret) ? 1 : parse(bodies, text, slot, ret);
}

static struct span shifted(struct span span, uint32_t by)
{
	return span.end ? (struct span){ span.start + by, span.end + by } : span;
}

static __always_inline void apply(const struct meaning *meaning, struct slice text, size_t args_len,
				  struct event *event, struct event_line *line)
{
	event->type = meaning->type;
	event->flags |= meaning->flags;
	event->func = meaning->func;
	event->site = meaning->site;
	event->retval = meaning->retval;
	if (line) {
		uint32_t start = text.at - line->data;

		line->head = (struct span){ start, start + meaning->head_len + args_len };
		line->retaddr = shifted(meaning->retaddr, start + args_len);
		line->retval = shifted(meaning->retval_span, start + args_len);
	}
}

/* What is between the first two parentheses, if they are a pair; else nothing, at the start. */
static struct slice find_args(struct slice text)
{
	const char *open = text.at + __builtin_ctzll(match_64(text.at, '(') | 1ULL << 63) + 1;
	const char *close;

	if (open >= text.end || open[-1] != '(')
		return (struct slice){ text.at, text.at };
	close = memchr(open, ')', text.end - open);
	if (!close || memchr(open, '(', close - open))
		return (struct slice){ text.at, text.at };
	return (struct slice){ open, close };
}

/* The digits of a "0x..." that ends the last comment; else nothing, at the end. */
static struct slice find_hex_value(struct slice text, uint64_t *ret)
{
	struct slice digits = { .end = text.end - strlen(" */") }, rest;
	const char *window = digits.end - MAX_HEX_DIGITS;

	if (slice_len(text) < strlen("} /* ret=0x */") + 1 || !slice_ends(text, " */"))
		return (struct slice){ text.end, text.end };
	/* The columns and the margin come before a body, so the window lies in the line. */
	digits.at = window + 31 - __builtin_clz(match_16(window, 'x') << 1 | 1);
	rest = digits;
	if (digits.at < text.at + strlen("0x") || memcmp(digits.at - 2, "0x", 2) != 0 ||
	    !scan_hex(&rest, ret) || !slice_empty(rest))
		return (struct slice){ text.end, text.end };
	return digits;
}

/*
 * Arguments and return values differ from call to call. Without the former, and with 0x0 for the
 * latter, a body is familiar again. Returns 0 if those were not the parts taken out.
 */
static noinline int read_with_values(struct text_bodies *bodies, struct slice text,
				     struct event *event, struct event_line *line)
{
	uint64_t value = 0;
	struct slice args = find_args(text), digits = find_hex_value(text, &value);
	size_t before = args.at - text.at, between = digits.at - args.end, len = before + between;
	const struct meaning *meaning;
	char bare[2 * MAX_BODY];
	int result;

	if (digits.at < args.end || len + strlen("0 */") > MAX_BODY)
		return 0;
	memcpy(bare, text.at, 64);
	memcpy(bare + before, args.end, MAX_BODY);
	memcpy(bare + len, "0 */", sizeof("0 */"));
	len += slice_empty(digits) ? 0 : strlen("0 */");
	result = look_up(bodies, (struct slice){ bare, bare + len }, &meaning);
	if (result <= 0)
		return result;
	if ((!slice_empty(args) &&
	     (meaning->type == EVENT_EXIT || meaning->head_len != before + 1)) ||
	    (!slice_empty(digits) && (meaning->retval_span.end != len - strlen(" */") ||
				      !(meaning->flags & EVENT_HAS_RETVAL))))
		return 0;
	apply(meaning, text, slice_len(args), event, line);
	if (!slice_empty(args))
		bodies->info->content |= TRACE_HAS_ARGS;
	if (!slice_empty(digits)) {
		event->retval = value;
		if (line)
			line->retval.end = digits.end - line->data;
	}
	return 1;
}

int text_bodies_read(struct text_bodies *bodies, struct slice text, struct event *event,
		     struct event_line *line)
{
	const struct meaning *meaning;
	int result;

	if (bodies->info->content & (TRACE_HAS_ARGS | TRACE_HAS_RETVAL)) {
		result = read_with_values(bodies, text, event, line);
		if (result)
			return result;
		result = parse(bodies, text, NULL, &meaning);
	} else {
		result = look_up(bodies, text, &meaning);
	}
	if (likely(result > 0))
		apply(meaning, text, 0, event, line);
	return result;
}
