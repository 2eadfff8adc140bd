// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/body.h"

#include "trace/info.h"
#include "trace/rust.h"
#include "util/text/errnames.h"

static bool is_symbol_char(char c)
{
	return is_letter(c) || c == '_' || is_digit(c) || c == '.' || c == '$';
}

static void scan_module(struct slice *text, struct slice *module)
{
	struct slice rest = *text;
	const char *start;

	if (!scan_word(&rest, " ["))
		return;
	for (start = rest.at; rest.at < rest.end; rest.at++)
		if (!is_symbol_char(*rest.at) && *rest.at != '-')
			break;
	if (rest.at != start && scan_word(&rest, "]")) {
		*module = (struct slice){ start, rest.at - 1 };
		*text = rest;
	}
}

static void skip_symbol(struct slice *text)
{
	while (text->at < text->end && is_symbol_char(*text->at))
		text->at++;
}

static bool scan_name(struct slice *text, struct slice *name)
{
	name->at = text->at;
	skip_symbol(text);
	/* inlay's own reports have Rust's names as paths. */
	if (text->at < text->end && (*text->at == ':' || *text->at == '<')) {
		text->at = name->at + rust_path_length(name->at, text->end - name->at);
		skip_symbol(text);
	}
	name->end = text->at;
	return !slice_empty(*name);
}

bool text_symbol_scan(struct slice *text, struct line_symbol *symbol)
{
	symbol->module = (struct slice){};
	if (!scan_name(text, &symbol->name))
		return false;
	scan_module(text, &symbol->module);
	return true;
}

static bool scan_prefixed_hex(struct slice *text, const char *prefix, uint64_t *ret)
{
	return scan_word(text, prefix) && scan_hex(text, ret);
}

bool text_site_scan(struct slice *text, struct line_site *site)
{
	struct slice rest = *text;

	if (scan_word(&rest, "[unknown/kretprobe'd]")) {
		site->symbol.name = (struct slice){ text->at, rest.at };
	} else if (!scan_prefixed_hex(&rest, "0x", &site->addr) && !scan_word(&rest, "0")) {
		if (!scan_name(&rest, &site->symbol.name) ||
		    !scan_prefixed_hex(&rest, "+0x", &site->offset))
			return false;
		scan_prefixed_hex(&rest, "/0x", &site->size);
	}
	scan_module(&rest, &site->symbol.module);
	if (scan_prefixed_hex(&rest, " <", &site->addr) && !scan_word(&rest, ">"))
		return false;
	site->text = (struct slice){ text->at, rest.at };
	*text = rest;
	return true;
}

static bool parse_negative(struct slice text, uint64_t *ret)
{
	uint64_t number;

	if (!scan_decimal(&text, &number) || !slice_empty(text))
		number = errno_by_name(text.at, slice_len(text));
	*ret = -number;
	return number;
}

/* The kernel's forms, and those that inlay prints once it knows the type. */
static bool parse_value(struct slice text, uint64_t *ret)
{
	if (scan_word(&text, "0x"))
		return scan_hex(&text, ret) && slice_empty(text);
	if (slice_ends(text, ")") && scan_word(&text, "ERR_PTR("))
		text.end--;
	if (scan_word(&text, "-"))
		return parse_negative(text, ret);
	if (scan_decimal(&text, ret))
		return slice_empty(text);
	*ret = slice_is(text, "true");
	return *ret || slice_is(text, "false") || slice_is(text, "NULL");
}

/* All of @text must be "ret=V", the older "= V", or nothing. */
static bool parse_retval(struct slice text, struct line_body *body)
{
	struct slice value;

	text = value = slice_trim(text);
	if (!scan_word(&value, "ret=") && !scan_word(&value, "= "))
		return slice_empty(text);
	body->retval_text = text;
	if (parse_value(value, &body->retval))
		body->flags |= EVENT_HAS_RETVAL;
	else
		body->retval = 0;
	return true;
}

/* Takes a whole comment, and gives what is inside. */
static bool scan_comment(struct slice *text, struct slice *inside)
{
	struct slice rest = *text;

	if (!scan_token(&rest, "/*"))
		return false;
	for (const char *star = rest.at; (star = memchr(star, '*', rest.end - star)); star++) {
		if (star + 1 < rest.end && star[1] == '/') {
			*inside = slice_trim((struct slice){ rest.at, star });
			text->at = star + 2;
			return true;
		}
	}
	return false;
}

/* What may end a line: more comments, trace-cmd's additions, or a reader's note. */
static bool parse_tail(struct slice text, struct line_body *body)
{
	struct slice inside;
	const char *close;
	uint64_t depth;

	while (!slice_empty(text = slice_trim(text))) {
		if (scan_comment(&text, &inside))
			continue;
		if (!scan_word(&text, "("))
			return slice_starts(text, "<-") || slice_starts(text, "<=") ||
			       slice_starts(text, "<<") || slice_starts(text, "//") ||
			       slice_starts(text, "#");
		close = slice_find(text, ")");
		if (!close)
			return false;
		inside = (struct slice){ text.at, close };
		scan_decimal(&inside, &depth);
		if (!parse_retval(inside, body))
			return false;
		text.at = close + 1;
	}
	return true;
}

/* "(inline)", "(untraced, inferred)" and so on, at the end of @text. Takes it off. */
static bool strip_frame_tag(struct slice *text, struct line_body *body)
{
	static const struct {
		const char *text;
		unsigned int flags;
	} tags[] = {
		{ "(inline)", 0 },
		{ "(untraced)", EVENT_UNTRACED },
		{ "(inline, inferred)", EVENT_INFERRED },
		{ "(untraced, inferred)", EVENT_UNTRACED | EVENT_INFERRED },
	};

	if (!slice_ends(*text, ")"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(tags); i++) {
		if (slice_ends(*text, tags[i].text)) {
			text->end -= strlen(tags[i].text);
			body->flags |= tags[i].flags;
			return true;
		}
	}
	return false;
}

/* The names come from debug info, where those of Rust hold nearly any character. */
static bool parse_frame_open(struct slice text, struct line_body *body)
{
	const char *brace = slice_find(text, "() { /* (");
	struct slice inside;

	if (!brace || brace == text.at)
		return false;
	*body = (struct line_body){ .kind = LINE_FRAME_OPEN,
				    .function = { text.at, brace },
				    .head = { text.at, brace + strlen("()") } };
	text.at = brace + strlen("() {");
	return scan_comment(&text, &inside) && strip_frame_tag(&inside, body) &&
	       slice_empty(inside) && parse_tail(text, body);
}

static bool parse_exit(struct slice text, struct line_body *body)
{
	struct line_symbol symbol;
	struct slice inside, rest;

	body->kind = LINE_EXIT;
	body->head = slice_head(text, 1);
	text.at++;
	if (!scan_comment(&text, &inside))
		return parse_tail(text, body);
	rest = inside;
	if (strip_frame_tag(&inside, body)) {
		body->kind = LINE_FRAME_CLOSE;
		body->function = slice_trim(inside);
		if (slice_empty(body->function))
			return false;
	} else if (!parse_retval(inside, body) && text_symbol_scan(&rest, &symbol) &&
		   parse_retval(rest, body)) {
		body->function = (struct slice){ inside.at, rest.at };
	}
	return parse_tail(text, body);
}

/* Values such as "(STRUCT)" make the parentheses nest. */
static bool scan_args(struct slice *text, struct slice *args)
{
	size_t open = 1;

	if (!scan_word(text, "("))
		return false;
	for (args->at = text->at; text->at < text->end; text->at++) {
		if (*text->at == '(') {
			open++;
		} else if (*text->at == ')' && !--open) {
			args->end = text->at++;
			return true;
		}
	}
	return false;
}

static bool parse_call_comment(struct slice inside, struct line_body *body)
{
	const char *arrow = inside.at;
	struct line_symbol caller;

	if (!scan_word(&inside, "<-"))
		return parse_retval(inside, body) || !strip_frame_tag(&inside, body);
	/* An arrow and then a space or a dash is a reader's. */
	if (slice_starts(inside, " ") || slice_starts(inside, "-"))
		return true;
	/* trace-cmd 3.4 names the caller but no place in it, which is no return address. */
	if (text_site_scan(&inside, &body->site)) {
		body->site.text.at = arrow;
		caller = body->site.symbol;
	} else {
		body->site = (struct line_site){};
		if (!text_symbol_scan(&inside, &caller) || !slice_empty(inside))
			return false;
	}
	if (slice_is(caller.name, "return_to_handler") ||
	    slice_is(caller.name, ".return_to_handler"))
		body->flags |= EVENT_TAIL_CALL;
	return parse_retval(inside, body);
}

/* " (3)", from trace-cmd's option fgraph:depth. */
static void scan_depth(struct slice *text)
{
	struct slice rest = *text;
	uint64_t depth;

	if (scan_token(&rest, "(") && scan_decimal(&rest, &depth) && scan_word(&rest, ")"))
		*text = rest;
}

static bool parse_call(struct slice text, struct line_body *body)
{
	struct line_symbol symbol;
	struct slice inside;

	body->head.at = text.at;
	if (!text_symbol_scan(&text, &symbol))
		return false;
	body->function = (struct slice){ body->head.at, text.at };
	if (!scan_args(&text, &body->args))
		return false;
	body->head.end = text.at;
	/* trace-cmd puts the caller before the brace. */
	if (scan_comment(&text, &inside)) {
		body->kind = LINE_ENTRY;
		return parse_call_comment(inside, body) && scan_token(&text, "{") &&
		       parse_tail(text, body);
	}
	if (scan_word(&text, ";"))
		body->kind = LINE_LEAF;
	else if (scan_token(&text, "{"))
		body->kind = LINE_ENTRY;
	else
		return false;
	scan_depth(&text);
	if (scan_comment(&text, &inside) && !parse_call_comment(inside, body))
		return false;
	return parse_tail(text, body);
}

/*
 * The wakeup and irqsoff tracers mark both ends of a latency with a leaf named after a return
 * address. Where the kernel cannot find that, it is 0, which kernels print in several ways.
 */
static bool is_null_leaf(struct slice text)
{
	uint64_t addr;

	if (scan_word(&text, "0x") || slice_starts(text, "0"))
		return scan_hex(&text, &addr) && !addr && slice_starts(text, "();");
	return slice_starts(text, "(null)();");
}

bool text_body_parse(struct slice text, struct line_body *body)
{
	*body = (struct line_body){};
	if (slice_starts(text, "}"))
		return parse_exit(text, body);
	if (!slice_starts(text, "/*") && !is_null_leaf(text))
		return parse_call(text, body) || parse_frame_open(text, body);
	body->kind = LINE_COMMENT;
	body->head = text;
	body->unclosed = slice_starts(text, "/*") && !slice_ends(slice_trim(text), "*/");
	return true;
}

unsigned int body_content(const struct line_body *body)
{
	return (slice_empty(body->site.text) ? 0 : TRACE_HAS_SITES) |
	       (body->flags & EVENT_HAS_RETVAL ? TRACE_HAS_RETVAL : 0) |
	       (slice_empty(body->args) ? 0 : TRACE_HAS_ARGS);
}
