// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/columns.h"

#include "input/text/body.h"
#include "util/clock.h"

#define MIN_FLAGS 4
#define MAX_FLAGS 6
/* Thirteen days. More is a negative time, from two CPUs' clocks, printed without its sign. */
#define MAX_PRINTED_NS (1ULL << 50)

bool column_parse_task(struct slice field, struct line_task *task)
{
	struct slice digits;
	uint64_t pid;

	field = slice_trim(field);
	digits = (struct slice){ field.end, field.end };
	while (digits.at > field.at && is_digit(digits.at[-1]))
		digits.at--;
	field.end = digits.at;
	if (!slice_ends(field, "-") || !scan_decimal(&digits, &pid) || pid > INT32_MAX)
		return false;
	field.end--;
	if (slice_is(field, "<...>"))
		field.end = field.at;
	*task = (struct line_task){ .comm = field, .pid = pid };
	return true;
}

bool column_scan_time(struct slice *text, struct text_line *line)
{
	struct slice rest = *text;
	const char *point;
	uint64_t time_ns;

	if (!scan_fixed_point(&rest, NSEC_PER_SEC, &time_ns))
		return false;
	point = memchr(text->at, '.', rest.at - text->at);
	if (!point)
		return false;
	line->time_ns = time_ns;
	line->fraction = (struct slice){ point + 1, rest.at };
	*text = rest;
	return true;
}

bool column_scan_flags(struct slice *text, unsigned int *context)
{
	const char *flags = text->at;
	size_t count = MIN_FLAGS;

	if (slice_len(*text) < MIN_FLAGS || !is_one_of(flags[0], ".dDbX") ||
	    !is_one_of(flags[1], ".NnplLbB") || !is_one_of(flags[2], ".hsHzZL") ||
	    !is_one_of(flags[3], ".123456789abcdefhsHzZ"))
		return false;
	/* Migrate-disable depth, and on real-time kernels one more counter. */
	while (count < min(slice_len(*text), (size_t)MAX_FLAGS + 1) &&
	       is_one_of(flags[count], ".0123456789abcdef"))
		count++;
	text->at += count;
	*context = 0;
	/* Real-time kernels put a flag for lazy preemption third. */
	for (size_t i = 2; i < MIN_FLAGS; i++) {
		if (is_one_of(flags[i], "hHzZ"))
			*context |= EVENT_HARDIRQ;
		if (is_one_of(flags[i], "sH"))
			*context |= EVENT_SOFTIRQ;
	}
	return true;
}

static bool scan_microseconds(struct slice *text, uint64_t *ret)
{
	bool negative;

	if (!slice_empty(*text) && is_one_of(*text->at, "+!#*@$~"))
		text->at++;
	scan_spaces(text);
	negative = scan_word(text, "-");
	if (!scan_fixed_point(text, NSEC_PER_USEC, ret) || !scan_token(text, "us"))
		return false;
	if (negative || *ret > MAX_PRINTED_NS)
		*ret = 0;
	return true;
}

bool column_scan_duration(struct slice *text, struct text_line *line)
{
	struct slice rest = *text;
	uint64_t duration_ns = 0;
	bool blank;

	scan_spaces(&rest);
	blank = slice_starts(rest, "|");
	if ((!blank && !scan_microseconds(&rest, &duration_ns)) || !scan_token(&rest, "|"))
		return false;
	line->columns |= COLUMN_DURATION;
	line->duration = (struct slice){ text->at, rest.at - 1 };
	line->duration_ns = duration_ns;
	line->body.flags |= blank ? 0 : EVENT_HAS_DURATION;
	*text = rest;
	return true;
}

void column_scan_indent(struct slice *text, size_t margin, struct text_line *line)
{
	size_t spaces = scan_spaces(text);

	line->indent = (struct slice){ text->at, text->at };
	line->depth = DEPTH_UNKNOWN;
	if (spaces >= margin && (spaces - margin) % 2 == 0) {
		line->indent.at -= spaces - margin;
		line->depth = (spaces - margin) / 2;
	}
}

bool column_parse_graph(struct slice text, size_t margin, struct text_line *line)
{
	unsigned int flags = line->body.flags;
	struct slice body = text;

	scan_spaces(&body);
	if (!text_body_parse(body, &line->body)) {
		line->body = (struct line_body){ .flags = flags };
		return false;
	}
	line->body.flags |= flags;
	column_scan_indent(&text, margin, line);
	return true;
}

bool column_is_ellipsis(struct slice text)
{
	static const char *const words[] = {
		"...", ". . .", "\u2026", "\u22ee", "snip", "SNIP", "Snip", "8<",
	};

	while (!slice_empty(text) && is_one_of(*text.at, " [(<{-"))
		text.at++;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (scan_word(&text, words[i]))
			return !is_letter(*words[i]) || slice_empty(text) || !is_letter(*text.at);
	return false;
}
