// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/record.h"

#include "input/text/body.h"
#include "input/text/columns.h"
#include "util/clock.h"

/* Room for an instance's name, padding and the task. */
#define MAX_TASK_END 128
#define DURATION_WIDTH 13
#define MARGIN 2

/* "[003] d..1" or, in the latency format, "3d..1". */
static bool scan_cpu(struct slice *text, struct text_line *line)
{
	uint64_t raw_flags;
	bool bracketed;

	/* The thread group, with the record-tgid option. */
	if (scan_token(text, "(")) {
		while (!slice_empty(*text) && is_one_of(*text->at, " -0123456789"))
			text->at++;
		if (!scan_word(text, ")"))
			return false;
	}
	bracketed = scan_token(text, "[");
	scan_spaces(text);
	if (!scan_decimal(text, &line->cpu) || (bracketed && !scan_word(text, "]")))
		return false;
	/* trace-cmd report -R */
	if (scan_word(text, "-0x"))
		return scan_hex(text, &raw_flags);
	scan_spaces(text);
	if (!column_scan_flags(text, &line->body.flags))
		return bracketed;
	line->columns |= COLUMN_FLAGS;
	return true;
}

static bool scan_time(struct slice *text, struct text_line *line)
{
	uint64_t delta;

	scan_spaces(text);
	/* A counter clock has no point. */
	if (!column_scan_time(text, line) && !scan_decimal(text, &line->time_ns))
		return false;
	/* The latency tracers print a stack trace's time as "12us+:". */
	if (slice_empty(line->fraction) && scan_word(text, "us")) {
		line->time_ns *= NSEC_PER_USEC;
		text->at += !slice_empty(*text) && is_one_of(*text->at, " +!#*@$");
	}
	if (!scan_word(text, ":"))
		return false;
	/* trace-cmd report --ts-diff */
	return !scan_token(text, "(+") || (scan_decimal(text, &delta) && scan_word(text, ")"));
}

/* An instance's name and a colon may come first. */
static bool parse_task(struct slice field, struct line_task *task)
{
	size_t width = slice_len(field);
	const char *colon = slice_find(field, ": ");

	if (colon && column_parse_task(field, task) && slice_len(task->comm) > COMM_MAX)
		field.at = colon + 1;
	if (!column_parse_task(field, task) || slice_len(task->comm) > COMM_MAX)
		return false;
	task->exact = width > COMM_MAX + 2;
	return true;
}

/* A name may hold "-1 " too, so each dash is tried until the other columns follow. */
static bool scan_columns(struct slice *text, struct text_line *line)
{
	struct slice head = slice_head(*text, MAX_TASK_END);
	const char *dash;

	for (; (dash = slice_find(head, "-")); head.at = dash + 1) {
		struct slice rest = { dash + 1, text->end }, field = { text->at };
		uint64_t pid;

		if (!scan_decimal(&rest, &pid) || !slice_starts(rest, " "))
			continue;
		field.end = rest.at;
		*line = (struct text_line){ .text = line->text };
		if (scan_cpu(&rest, line) && scan_time(&rest, line) &&
		    parse_task(field, &line->task)) {
			line->columns |= COLUMN_TASK | COLUMN_CPU | COLUMN_TIME;
			line->body.flags |= EVENT_HAS_TIME;
			*text = rest;
			return true;
		}
	}
	return false;
}

static bool scan_graph_event(struct slice *text, enum line_kind *ret)
{
	*ret = LINE_ENTRY;
	if (scan_token(text, "funcgraph_entry:") || scan_token(text, "fgraph_retaddr_entry:"))
		return true;
	*ret = LINE_EXIT;
	return scan_token(text, "funcgraph_exit:");
}

/* "irq_handler_entry: " */
static bool starts_with_event(struct slice text)
{
	struct line_symbol name;

	return scan_spaces(&text) && text_symbol_scan(&text, &name) && scan_word(&text, ":");
}

/* Without the task: any of the CPU, the flags and the time may be left. */
static bool scan_cut_columns(struct slice *text, struct text_line *line)
{
	const struct text_line empty = { .text = line->text };
	struct slice rest = *text, timed;
	enum line_kind kind;

	*line = empty;
	if (scan_cpu(&rest, line)) {
		line->columns |= COLUMN_CPU;
	} else {
		*line = empty;
		rest = *text;
		scan_spaces(&rest);
		if (column_scan_flags(&rest, &line->body.flags))
			line->columns |= COLUMN_FLAGS;
	}
	timed = rest;
	/* Only its point tells a time from the line number of grep -n. */
	if (scan_time(&timed, line) && (!slice_empty(line->fraction) || line->columns)) {
		line->columns |= COLUMN_TIME;
		line->body.flags |= EVENT_HAS_TIME;
		*text = timed;
		return starts_with_event(timed);
	}
	line->time_ns = 0;
	*text = rest;
	return scan_graph_event(&rest, &kind);
}

static bool find_number(struct slice text, const char *label, uint64_t *ret)
{
	if (!scan_past(&text, label))
		return false;
	return scan_word(&text, "0x") ? scan_hex(&text, ret) : scan_decimal(&text, ret);
}

static bool find_hex(struct slice text, const char *label, uint64_t *ret)
{
	if (!scan_past(&text, label))
		return false;
	scan_word(&text, "0x");
	return scan_hex(&text, ret);
}

static bool scan_function(struct slice *text, struct text_line *line)
{
	struct line_symbol symbol;
	const char *start = text->at;

	if (!text_symbol_scan(text, &symbol))
		return false;
	line->body.function = (struct slice){ start, text->at };
	return true;
}

static void set_duration(struct text_line *line, uint64_t start, uint64_t end)
{
	line->duration_ns = end > start ? end - start : 0;
	line->body.flags |= EVENT_HAS_DURATION;
}

/* "func=F depth=1 calltime=0x1 rettime=0x2", from trace-cmd report -R. */
static bool parse_fields(struct slice text, struct text_line *line, uint64_t *depth)
{
	struct slice site = text;
	uint64_t start, end;

	if (!scan_function(&text, line) || !find_number(text, " depth=", depth))
		return false;
	if (scan_past(&site, " retaddr=") && !text_site_scan(&site, &line->body.site))
		line->body.site = (struct line_site){};
	if (find_number(text, " retval=", &line->body.retval))
		line->body.flags |= EVENT_HAS_RETVAL;
	if (find_number(text, " calltime=", &start) && find_number(text, " rettime=", &end))
		set_duration(line, start, end);
	return true;
}

/* "--> F (1)" and "<-- F (1) (start: 1  end: 2)": the kernel's format, used without a plugin. */
static bool parse_arrow(struct slice text, struct text_line *line, uint64_t *depth)
{
	uint64_t start, end;

	if (!scan_function(&text, line) || !scan_word(&text, " (") || !scan_decimal(&text, depth) ||
	    !scan_word(&text, ")"))
		return false;
	if (find_hex(text, "retval: ", &line->body.retval))
		line->body.flags |= EVENT_HAS_RETVAL;
	if (find_hex(text, "start: ", &start) && find_hex(text, "end: ", &end))
		set_duration(line, start, end);
	return true;
}

static bool parse_undrawn(struct slice text, enum line_kind kind, struct text_line *line)
{
	uint64_t depth;
	bool parsed;

	scan_spaces(&text);
	line->body.kind = kind;
	line->body.head = text;
	line->indent = (struct slice){ text.at, text.at };
	if (scan_word(&text, "func="))
		parsed = parse_fields(text, line, &depth);
	else
		parsed = scan_word(&text, kind == LINE_EXIT ? "<-- " : "--> ") &&
			 parse_arrow(text, line, &depth);
	if (parsed)
		line->depth = min(depth, (uint64_t)INT32_MAX);
	return parsed;
}

/* trace-cmd 3.4 prints just ") {" for an entry whose symbol it does not know. */
static bool parse_nameless(struct slice text, struct text_line *line)
{
	static const char name[] = "[unknown]";

	column_scan_indent(&text, MARGIN, line);
	line->body.kind = LINE_ENTRY;
	line->body.function = (struct slice){ name, name + strlen(name) };
	line->body.head = slice_head(text, 1);
	return true;
}

static bool parse_graph(struct slice text, enum line_kind kind, struct text_line *line)
{
	struct slice *duration = &line->duration;

	line->columns |= COLUMN_EVENT;
	if (!column_scan_duration(&text, line))
		return parse_undrawn(text, kind, line);
	/* The rest of the padding belongs to the event's name. */
	if (slice_len(*duration) > DURATION_WIDTH)
		scan_spaces_up_to(duration, slice_len(*duration) - DURATION_WIDTH);
	if (!slice_starts(slice_trim(text), ") {"))
		return column_parse_graph(text, MARGIN, line);
	return parse_nameless(text, line);
}

bool text_record_parse(struct slice text, struct text_line *line)
{
	enum line_kind kind;
	bool parsed = true;

	if (!scan_columns(&text, line) && !scan_cut_columns(&text, line))
		return false;
	scan_spaces(&text);
	if (scan_graph_event(&text, &kind)) {
		parsed = parse_graph(text, kind, line);
	} else {
		line->body.kind = LINE_RECORD;
		line->body.head = text;
		line->indent = (struct slice){ text.at, text.at };
	}
	if (!parsed)
		line->body.kind = LINE_DAMAGED;
	return true;
}
