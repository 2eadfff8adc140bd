// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/body.h"

#include <errno.h>
#include <string.h>

#include "output/graph/sleep.h"
#include "output/graph/values.h"
#include "trace/rust.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"

void body_highlight(struct writer *out, const struct graph_style *style, enum highlight highlight)
{
	static const char *const codes[] = {
		[HIGHLIGHT_NONE] = "\033[m",	   [HIGHLIGHT_INLINE] = "\033[36m",
		[HIGHLIGHT_UNTRACED] = "\033[33m", [HIGHLIGHT_ASIDE] = "\033[2m",
		[HIGHLIGHT_ERROR] = "\033[1;31m",
	};

	if (style->color)
		writer_str(out, codes[highlight]);
}

static void print_interned(struct writer *out, const char *name)
{
	escape_terminal(out, name, intern_len(name));
}

static void print_module(struct writer *out, const char *module)
{
	if (!module)
		return;
	writer_str(out, " [");
	print_interned(out, module);
	writer_char(out, ']');
}

static void print_name(struct writer *out, const struct function *function)
{
	print_interned(out, function->name);
	print_module(out, function->module);
}

static void print_span(struct writer *out, const struct event_line *line, struct span span)
{
	escape_terminal(out, line->data + span.start, span.end - span.start);
}

/* For a span that starts with a call or its closing brace: a mangled name in it is replaced. */
static void print_named_span(struct writer *out, const struct event_line *line, struct span span)
{
	static const char closing[] = "} /* ";
	const char *start = line->data + span.start, *end = line->data + span.end;
	const char *symbol = start, *after, *name;

	if (end - start > (ptrdiff_t)strlen(closing) && *start == '}')
		symbol += strlen(closing);
	if (end - symbol < 2 || !rust_may_be_mangled(symbol)) {
		print_span(out, line, span);
		return;
	}
	for (after = symbol; after < end && *after != '(' && *after != ' ';)
		after++;
	name = intern_bytes(symbol, after - symbol);
	if (!name || rust_rename(&name)) {
		out->err = -ENOMEM;
		return;
	}
	escape_terminal(out, start, symbol - start);
	print_interned(out, name);
	escape_terminal(out, after, end - after);
}

static bool is_empty(struct span span)
{
	return span.start == span.end;
}

static void print_verbatim(struct writer *out, const struct event_line *line)
{
	print_named_span(out, line, (struct span){ line->head.start, line->len });
}

void body_print_position(struct writer *out, const struct position *position)
{
	print_interned(out, position->file);
	writer_char(out, ':');
	writer_uint(out, position->line);
}

static void print_srcline(struct writer *out, const struct graph_style *style,
			  const struct frame *frame)
{
	if (!style->srcline || !frame->called_at->file)
		return;
	body_highlight(out, style, HIGHLIGHT_ASIDE);
	writer_str(out, " /* at ");
	body_print_position(out, frame->called_at);
	writer_str(out, " */");
	body_highlight(out, style, HIGHLIGHT_NONE);
}

static void print_site(struct writer *out, const struct site_ref *site)
{
	const char *symbol = rust_symbol(site->symbol);

	writer_str(out, "<-");
	if (!symbol) {
		writer_hex(out, site->addr);
		return;
	}
	escape_terminal(out, symbol, strlen(symbol));
	writer_char(out, '+');
	writer_hex(out, site->offset);
	writer_char(out, '/');
	writer_hex(out, site->size);
	print_module(out, site->module);
}

static bool shows_site(const struct graph_style *style, const struct event *entry)
{
	return entry && style->retaddr &&
	       (entry->line ? !is_empty(entry->line->retaddr) : !!entry->site);
}

/* Whether the return value is printed from its register, not copied from the text. */
static bool formats_result(const struct graph_style *style, const struct event *exit)
{
	return exit && exit->flags & EVENT_HAS_RETVAL && (style->typed_retval || style->hex_retval);
}

static bool shows_result(const struct graph_style *style, const struct event *exit,
			 struct value_type type)
{
	if (formats_result(style, exit))
		return style->hex_retval || type.kind != VALUE_VOID;
	return exit && exit->line && !is_empty(exit->line->retval);
}

static void print_result(struct writer *out, const struct graph_style *style,
			 const struct event *exit, struct value_type type)
{
	if (!formats_result(style, exit)) {
		print_span(out, exit->line, exit->line->retval);
		return;
	}
	writer_str(out, "ret=");
	if (style->hex_retval)
		writer_hex(out, exit->retval);
	else
		value_print_result(out, type, exit->retval);
}

static void print_head(struct writer *out, const struct frame *frame, const struct event *entry,
		       const struct signature *signature)
{
	if (entry->line) {
		print_named_span(out, entry->line, entry->line->head);
		return;
	}
	print_name(out, frame->function);
	writer_char(out, '(');
	if (entry->args)
		value_print_arguments(out, signature, entry->args, entry->nr_args);
	writer_char(out, ')');
}

static void compose(struct writer *out, const struct graph_style *style, const struct frame *frame,
		    const struct event *entry, const struct event *exit,
		    const struct signature *signature)
{
	struct value_type type = signature ? signature->result : (struct value_type){};
	bool site = shows_site(style, entry), result = shows_result(style, exit, type);
	bool named = !entry && (style->tail || result || formats_result(style, exit));

	if (entry)
		print_head(out, frame, entry, signature);
	if (entry && !exit)
		writer_str(out, " {");
	else
		writer_char(out, entry ? ';' : '}');
	if (!named && !site && !result)
		return;

	writer_str(out, " /* ");
	if (named)
		print_name(out, frame->function);
	else if (site && entry->line)
		print_span(out, entry->line, entry->line->retaddr);
	else if (site)
		print_site(out, entry->site);
	if (result && (named || site))
		writer_char(out, ' ');
	if (result)
		print_result(out, style, exit, type);
	writer_str(out, " */");
}

/* The one line of the input that says all there is to say, if there is one. */
static const struct event_line *line_to_copy(const struct graph_style *style,
					     const struct event *entry, const struct event *exit)
{
	const struct event *event = entry ?: exit;

	if (!event->line || (entry && exit && entry != exit) || formats_result(style, exit))
		return NULL;
	if (entry ? !style->retaddr && !is_empty(entry->line->retaddr) : style->tail && !exit->func)
		return NULL;
	return event->line;
}

/* @copied is the line just printed, which has the mark already if it is inlay's own. */
static void print_limit(struct writer *out, const struct graph_style *style,
			const struct event_line *copied)
{
	static const char mark[] = " /* at the depth limit */";

	if (copied && memmem(copied->data, copied->len, mark, strlen(mark)))
		return;
	body_highlight(out, style, HIGHLIGHT_ASIDE);
	writer_str(out, mark);
	body_highlight(out, style, HIGHLIGHT_NONE);
}

void body_print_call(struct writer *out, const struct graph_style *style, const struct frame *frame,
		     const struct event *entry, const struct event *exit,
		     const struct signature *signature)
{
	const struct event_line *line = line_to_copy(style, entry, exit);

	if (line)
		print_verbatim(out, line);
	else
		compose(out, style, frame, entry, exit, signature);
	if (entry && frame->flags & FRAME_AT_LIMIT)
		print_limit(out, style, line);
	if (entry)
		print_srcline(out, style, frame);
}

static void print_comment(struct writer *out, const char *text, size_t len)
{
	writer_str(out, "/* ");
	escape_terminal(out, text, len);
	writer_str(out, " */");
}

void body_print_other(struct writer *out, const struct graph_style *style,
		      const struct event *event)
{
	if (event->line && event->line->head.end) {
		print_verbatim(out, event->line);
	} else if (event->line) {
		print_comment(out, event->line->data, event->line->len);
	} else if (event->type == EVENT_TRACEPOINT || event->type == EVENT_SLEPT) {
		struct writer text __cleanup(writer_clear) = {};

		if (event->type == EVENT_SLEPT)
			sleep_print(&text, event->data);
		else
			event->tracepoint->print(&text, event);
		print_comment(out, text.data, text.len);
		if (text.err)
			out->err = text.err;
	} else if (event->func) {
		writer_str(out, "} /* ");
		print_interned(out, event->func->name);
		print_module(out, event->func->module);
		writer_str(out, " */");
	} else {
		writer_char(out, '}');
	}
}

/* Returns the outermost of the frames. */
static inline const struct frame *print_joined(struct writer *out, const struct frame *frame,
					       const char *suffix)
{
	const struct frame *outermost = frame;

	if (frame->flags & FRAME_JOINED) {
		outermost = print_joined(out, frame->parent, suffix);
		writer_str(out, " > ");
	}
	print_name(out, frame->function);
	writer_str(out, suffix);
	return outermost;
}

static void start_added(struct writer *out, const struct graph_style *style,
			const struct frame *frame)
{
	body_highlight(out, style,
		       frame->kind == FRAME_INLINE ? HIGHLIGHT_INLINE : HIGHLIGHT_UNTRACED);
}

static void end_added(struct writer *out, const struct graph_style *style,
		      const struct frame *frame)
{
	if (frame->kind == FRAME_INLINE)
		writer_str(out, " (inline");
	else
		writer_str(out, " (untraced");
	if (frame->flags & FRAME_INFERRED)
		writer_str(out, ", inferred");
	writer_str(out, ") */");
	body_highlight(out, style, HIGHLIGHT_NONE);
}

void body_print_opening(struct writer *out, const struct graph_style *style,
			const struct frame *frame)
{
	const struct frame *outermost;

	start_added(out, style, frame);
	outermost = print_joined(out, frame, "()");
	writer_str(out, " { /*");
	end_added(out, style, frame);
	print_srcline(out, style, outermost);
}

void body_print_closing(struct writer *out, const struct graph_style *style,
			const struct frame *frame)
{
	start_added(out, style, frame);
	writer_str(out, "} /* ");
	print_joined(out, frame, "");
	end_added(out, style, frame);
}
