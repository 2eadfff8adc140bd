// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/bodies.h"

#include <errno.h>

#include "input/text/batch.h"
#include "input/text/body.h"

#define MAX_BODY 256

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

/* Returns 1 if @text is a call, else 0 or -ENOMEM. */
static int parse(struct text_bodies *bodies, struct slice text, struct meaning *ret)
{
	struct line_body body;

	if (!text_body_parse(text, &body) || body.kind > LINE_LEAF)
		return 0;
	bodies->info->content |= body_content(&body);
	*ret = (struct meaning){
		.retval = body.retval,
		.flags = body.flags,
		.type = body.kind,
		.head_len = slice_len(body.head),
		.retaddr = span_of(body.site.text, text.at),
		.retval_span = span_of(body.retval_text, text.at),
	};
	if (text_refs_func(body.function, &ret->func) || text_refs_site(&body, &ret->site))
		return -ENOMEM;
	return 1;
}

static noinline int learn(struct text_bodies *bodies, struct slice text, struct meaning *ret)
{
	int result = parse(bodies, text, ret);
	struct meaning *known;

	if (result <= 0 || slice_len(text) > MAX_BODY)
		return result;
	known = memo_add(&bodies->meanings, text.at, slice_len(text), sizeof(*known));
	if (!known)
		return -ENOMEM;
	*known = *ret;
	return 1;
}

/* As parse(), but parses only text that is new. */
static __always_inline int look_up(struct text_bodies *bodies, struct slice text,
				   struct meaning *ret)
{
	struct meaning *known = memo_get(&bodies->meanings, text.at, slice_len(text),
					 sizeof(*known));

	if (unlikely(!known))
		return learn(bodies, text, ret);
	*ret = *known;
	return 1;
}

static struct span shifted(struct span span, uint32_t by)
{
	return span.end ? (struct span){ span.start + by, span.end + by } : span;
}

static void apply(const struct meaning *meaning, struct slice text, size_t args_len,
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
	const char *open = memchr(text.at, '(', slice_len(text));
	const char *close = open ? memchr(open, ')', text.end - open) : NULL;

	if (!close || memchr(open + 1, '(', close - open))
		return (struct slice){ text.at, text.at };
	return (struct slice){ open + 1, close };
}

/* The digits of a "0x..." that ends the last comment; else nothing, at the end. */
static struct slice find_hex_value(struct slice text, uint64_t *ret)
{
	const struct slice none = { text.end, text.end };
	struct slice rest = text;
	const char *x;

	if (!slice_ends(text, " */"))
		return none;
	rest.end -= strlen(" */");
	x = memrchr(rest.at, 'x', slice_len(rest));
	if (!x || x == text.at || x[-1] != '0')
		return none;
	rest.at = x + 1;
	return scan_hex(&rest, ret) && slice_empty(rest) ? (struct slice){ x + 1, rest.end } : none;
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
	struct meaning meaning;
	char bare[MAX_BODY + 1];
	int result;

	if (digits.at < args.end || len + strlen("0 */") > MAX_BODY)
		return 0;
	memcpy(bare, text.at, before);
	memcpy(bare + before, args.end, between);
	memcpy(bare + len, "0 */", sizeof("0 */"));
	len += slice_empty(digits) ? 0 : strlen("0 */");
	result = look_up(bodies, (struct slice){ bare, bare + len }, &meaning);
	if (result <= 0)
		return result;
	if ((!slice_empty(args) &&
	     (meaning.type == EVENT_EXIT || meaning.head_len != before + 1)) ||
	    (!slice_empty(digits) && (meaning.retval_span.end != len - strlen(" */") ||
				      !(meaning.flags & EVENT_HAS_RETVAL))))
		return 0;
	apply(&meaning, text, slice_len(args), event, line);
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
	struct meaning meaning;
	int result;

	if (bodies->info->content & (TRACE_HAS_ARGS | TRACE_HAS_RETVAL)) {
		result = read_with_values(bodies, text, event, line);
		if (result)
			return result;
		result = parse(bodies, text, &meaning);
	} else {
		result = look_up(bodies, text, &meaning);
	}
	if (likely(result > 0))
		apply(&meaning, text, 0, event, line);
	return result;
}
