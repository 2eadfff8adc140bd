// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/parse.h"

#include "input/text/body.h"
#include "input/text/columns.h"
#include "input/text/record.h"
#include "trace/info.h"
#include "util/clock.h"

/* With a full name, as inlay prints for a recording, and padding. */
#define MAX_TASK_WIDTH 80
#define MIN_RULE_LENGTH 30

static bool scan_cpu(struct slice *text, struct text_line *line)
{
	struct slice rest = *text;
	uint64_t cpu;

	scan_spaces(&rest);
	if (!scan_decimal(&rest, &cpu) || !scan_word(&rest, ")"))
		return false;
	scan_spaces_up_to(&rest, 1);
	line->columns |= COLUMN_CPU;
	line->cpu = cpu;
	line->after_cpu = *text = rest;
	return true;
}

static void scan_time(struct slice *text, struct text_line *line)
{
	struct slice rest = *text, after;
	uint64_t us;

	scan_spaces(&rest);
	after = rest;
	if (column_scan_time(&rest, line) && scan_token(&rest, "|")) {
		scan_spaces_up_to(&rest, 2);
	} else {
		line->time_ns = 0;
		line->fraction = (struct slice){};
		/* The latency tracers' relative time: only the CPU tells it from a duration. */
		if (!scan_decimal(&after, &us) || !scan_token(&after, "us") ||
		    !scan_token(&after, "|"))
			return;
		rest = after;
		if (!scan_cpu(&after, line))
			return;
		line->time_ns = us * NSEC_PER_USEC;
	}
	line->columns |= COLUMN_TIME;
	line->body.flags |= EVENT_HAS_TIME;
	*text = rest;
}

/* An odd space goes on the right. More on the left are the start of the name. */
static bool is_centred(struct slice field, const struct line_task *task)
{
	struct slice trimmed = slice_trim(field);
	size_t left = trimmed.at - field.at, right = field.end - trimmed.end;

	return slice_len(field) >= GRAPH_TASK_WIDTH && left + 1 >= right &&
	       slice_len(task->comm) + left - min(left, right) <= GRAPH_COMM_MAX;
}

/* A name may hold the separator, so the field's width counts first. A long PID widens it. */
static bool scan_exact_task(struct slice *text, const char *separator, struct line_task *task)
{
	for (size_t width = GRAPH_TASK_WIDTH; width <= GRAPH_TASK_WIDTH + 1; width++) {
		struct slice field = slice_head(*text, width), rest = { field.end, text->end };

		if (scan_word(&rest, separator) && column_parse_task(field, task)) {
			task->exact = is_centred(field, task);
			*text = rest;
			return true;
		}
	}
	return false;
}

/* As in "1) ", but not in "(1) ". */
static bool holds_cpu_column(struct slice text)
{
	const char *start = text.at, *end;

	for (; (end = slice_find(text, ") ")); text.at = end + 1) {
		const char *digits = end;

		while (digits > start && is_digit(digits[-1]))
			digits--;
		if (digits != end && (digits == start || digits[-1] != '('))
			return true;
	}
	return false;
}

/* Else a prefix that nobody has stripped, and the columns after it, could pass for a name. */
static bool is_plausible(struct slice comm)
{
	return !holds_cpu_column(comm) && (slice_len(comm) <= COMM_MAX || slice_find(comm, "\\x"));
}

static bool scan_loose_task(struct slice *text, const char *separator, struct line_task *task)
{
	struct slice head;
	const char *found;

	head = slice_head(slice_trim(*text), MAX_TASK_WIDTH);
	if (slice_starts(head, "/*"))
		return false;
	for (; (found = slice_find(head, separator)); head.at = found + 1) {
		if (column_parse_task((struct slice){ text->at, found }, task) &&
		    is_plausible(task->comm)) {
			text->at = found + strlen(separator);
			return true;
		}
	}
	return false;
}

static bool starts_with_duration(struct slice text)
{
	struct text_line ignored;

	ignored.columns = ignored.body.flags = 0;
	return column_scan_duration(&text, &ignored);
}

static void scan_task(struct slice *text, struct text_line *line)
{
	const char *start = text->at;

	if (scan_exact_task(text, " |", &line->task))
		line->task_field = (struct slice){ start, text->at - strlen(" |") };
	else if (starts_with_duration(*text) || !scan_loose_task(text, "|", &line->task))
		return;
	scan_spaces_up_to(text, 1);
	line->columns |= COLUMN_TASK;
}

/* Before Linux 5.1 no bar follows the flags. */
static void scan_flags(struct slice *text, struct text_line *line)
{
	struct slice rest = *text;
	unsigned int context;

	scan_spaces(&rest);
	if (!column_scan_flags(&rest, &context))
		return;
	if (scan_word(&rest, " |") || scan_word(&rest, "|"))
		scan_spaces_up_to(&rest, 1);
	else if (!starts_with_duration(rest) && !slice_starts(rest, "  "))
		return;
	line->columns |= COLUMN_FLAGS;
	line->body.flags |= context;
	*text = rest;
}

static bool parse_banner(struct slice text, struct text_line *line)
{
	if (!scan_exact_task(&text, " =>", &line->task) &&
	    !scan_loose_task(&text, "=>", &line->task))
		return false;
	if (slice_len(text) > MAX_TASK_WIDTH || !column_parse_task(text, &line->next_task))
		return false;
	scan_spaces_up_to(&text, 1);
	line->task.exact &= is_centred(text, &line->next_task);
	line->body.kind = LINE_BANNER;
	return true;
}

static bool parse_irq_arrow(struct slice text, struct text_line *line)
{
	struct slice head = text;

	if (scan_token(&text, "==========>"))
		line->body.kind = LINE_IRQ_BEGIN;
	else if (scan_token(&text, "<=========="))
		line->body.kind = LINE_IRQ_END;
	else
		return false;
	if (scan_token(&text, "|"))
		line->columns |= COLUMN_DURATION;
	line->body.head = head;
	line->indent = (struct slice){ head.at, head.at };
	return slice_empty(slice_trim(text));
}

static void parse_graph(struct slice text, struct text_line *line)
{
	size_t margin;

	scan_time(&text, line);
	scan_cpu(&text, line);
	scan_task(&text, line);
	scan_flags(&text, line);
	margin = column_scan_duration(&text, line) ? 2 : 0;
	if (column_parse_graph(text, margin, line) || parse_irq_arrow(text, line))
		return;
	if ((line->columns & COLUMN_CPU) && parse_banner(line->after_cpu, line))
		return;
	if (column_is_ellipsis(text))
		line->body.kind = LINE_OMITTED;
	else
		line->body.kind = line->columns ? LINE_DAMAGED : LINE_UNKNOWN;
}

/* The kernel's "CPU:1 [LOST 5 EVENTS]" and trace-cmd's "CPU:1 [5 EVENTS DROPPED]". */
static bool parse_loss(struct slice text, struct text_line *line)
{
	const char *end = "EVENTS DROPPED]";
	const char *start = slice_find(text, "CPU:");

	/* trace-cmd may put an instance's name first. */
	if (!start || (start != text.at && !slice_ends(text, end)))
		return false;
	text.at = start + strlen("CPU:");
	if (!scan_decimal(&text, &line->cpu) || !scan_token(&text, "["))
		return false;
	if (scan_word(&text, "LOST "))
		end = "EVENTS]";
	scan_decimal(&text, &line->nr_lost);
	return scan_token(&text, end) && slice_empty(text);
}

static bool is_rule(struct slice text)
{
	if (slice_len(text) < MIN_RULE_LENGTH)
		return false;
	while (scan_word(&text, "-"))
		;
	return slice_empty(text);
}

static bool is_chatter(struct slice text)
{
	static const struct {
		const char *start, *end;
	} lines[] = {
		/* The kernel. */
		{ "(Overruns: ", ")" },
		{ "=> ", "" },
		{ "Dumping ftrace buffer", "" },
		{ "(ftrace buffer empty)", "" },
		/* trace-cmd */
		{ "CPU ", " is empty" },
		{ "CPU:", " [SUBBUFFER START]" },
		{ "cpus=", "" },
		{ "version = ", "" },
		/* perf-tools */
		{ "Tracing \"", "..." },
		{ "Tracing \"", "Ctrl-C to end." },
		{ "^C", "" },
		{ "Ending tracing...", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		if (slice_starts(text, lines[i].start) && slice_ends(text, lines[i].end))
			return true;
	return false;
}

static enum line_kind parse_header(struct slice text, struct text_line *line)
{
	if (!scan_word(&text, "# task: "))
		return LINE_HEADER;
	if (!column_parse_task(text, &line->task))
		line->task.pid = PID_UNKNOWN;
	return LINE_TASK;
}

static enum line_kind parse_other(struct slice text, struct text_line *line)
{
	/* grep puts two dashes between its matches. With a space, they start a mail's signature. */
	if (slice_is(text, "--"))
		return LINE_OMITTED;
	text = slice_trim(text);
	if (slice_empty(text))
		return LINE_BLANK;
	if (slice_starts(text, "#"))
		return parse_header(text, line);
	if (is_rule(text))
		return LINE_RULE;
	if (parse_loss(text, line))
		return LINE_LOST;
	if (slice_ends(text, "[LINE TOO BIG]"))
		return LINE_OMITTED;
	return is_chatter(text) ? LINE_CHATTER : LINE_UNKNOWN;
}

void text_line_parse(struct slice text, struct text_line *line)
{
	struct text_line other;

	*line = (struct text_line){ .text = text };
	parse_graph(text, line);
	if (line->body.kind < LINE_DAMAGED && line->columns)
		return;
	other.text = text;
	if (text_record_parse(text, &other)) {
		*line = other;
		return;
	}
	other = (struct text_line){ .text = text };
	other.body.kind = parse_other(text, &other);
	if (other.body.kind != LINE_UNKNOWN)
		*line = other;
}

unsigned int line_content(const struct text_line *line)
{
	bool timed = (line->columns & COLUMN_DURATION) || (line->body.flags & EVENT_HAS_DURATION);

	return (line->columns & COLUMN_TIME ? TRACE_HAS_TIME : 0) |
	       (line->columns & COLUMN_CPU ? TRACE_HAS_CPU : 0) |
	       (line->columns & COLUMN_TASK ? TRACE_HAS_TASK : 0) |
	       (line->columns & COLUMN_FLAGS ? TRACE_HAS_CONTEXT : 0) |
	       (timed ? TRACE_HAS_DURATION : 0) | (line_is_call(line) ? 0 : TRACE_ANNOTATED) |
	       body_content(&line->body);
}
