// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/unwrap.h"

#include <errno.h>

#define MAX_PREFIXES 16
#define MAX_STAMP_LENGTH 48
#define ESCAPE '\033'

struct slice text_strip_ends(struct slice text)
{
	scan_word(&text, "\ufeff");
	while (slice_ends(text, "\r"))
		text.end--;
	return text;
}

/* In @pattern, '9' is one or more digits, 'a' a letter and ' ' one or more spaces. */
static bool scan_pattern(struct slice *text, const char *pattern)
{
	struct slice rest = *text;
	uint64_t number;

	for (; *pattern; pattern++) {
		if (slice_empty(rest))
			return false;
		if (*pattern == '9') {
			if (!scan_decimal(&rest, &number))
				return false;
		} else if (*pattern == ' ') {
			if (!scan_spaces(&rest))
				return false;
		} else if (*pattern == 'a' ? is_letter(*rest.at) : *rest.at == *pattern) {
			rest.at++;
		} else {
			return false;
		}
	}
	*text = rest;
	return true;
}

static void scan_nonblank(struct slice *text)
{
	while (!slice_empty(*text) && *text->at != ' ')
		text->at++;
}

/* "[  12.345678]", "[Fri Dec 25 09:14:52 2026]", and the caller in "[  T123]". */
static bool scan_bracketed_stamp(struct slice *text)
{
	struct slice inside = *text;
	bool has_digit = false;

	if (!scan_word(&inside, "["))
		return false;
	inside.end = slice_find(slice_head(inside, MAX_STAMP_LENGTH), "]");
	if (!inside.end)
		return false;
	for (const char *at = inside.at; at < inside.end; at++)
		has_digit |= is_digit(*at);
	/* "[... 20 lines ...]" is no stamp, and nor is "[20 lines left out]". */
	if (!has_digit || slice_find(inside, "..") || slice_find(inside, " line"))
		return false;
	text->at = inside.end + 1;
	return true;
}

/* The date of syslog, the journal, ts(1) or a CI log. */
static bool scan_date(struct slice *text)
{
	static const char *const dates[] = {
		"aaa 9 9:9:9", "9-9-9T9:9:9", "9-9-9 9:9:9", "aaa 9-9-9 9:9:9",
		"9/9/9 9:9:9", "9-9 9:9:9",   "9:9:9",
	};

	for (size_t i = 0; i < ARRAY_SIZE(dates); i++) {
		if (scan_pattern(text, dates[i])) {
			scan_nonblank(text);
			return true;
		}
	}
	return false;
}

/* " kernel:", after at most a time zone, a host and a facility. */
static void scan_log_source(struct slice *text)
{
	struct slice rest = *text;

	for (int words = 0; words < 4 && scan_word(&rest, " "); words++) {
		if (scan_word(&rest, "kernel:")) {
			*text = rest;
			return;
		}
		scan_nonblank(&rest);
	}
}

static bool scan_prefix(struct slice *text)
{
	static const char *const glued[] = {
		"<9>", /* a log level */
		"9,9,9,-;", /* /dev/kmsg */
		"9,9,9,-,caller=a9;",
	};

	if (slice_starts(*text, " "))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(glued); i++)
		if (scan_pattern(text, glued[i]))
			return true;
	/* A terminal echoes Ctrl-C in front of whatever comes next. */
	if (slice_len(*text) > strlen("^C") && scan_word(text, "^C"))
		return true;
	if (scan_bracketed_stamp(text) || scan_date(text))
		scan_log_source(text);
	else if (!scan_word(text, ">") && !scan_word(text, "kernel:") &&
		 !scan_pattern(text, "aaaa :aaaa :") && !scan_pattern(text, "aaaa :aaaaa :"))
		return false;
	scan_spaces_up_to(text, 1);
	return true;
}

static struct slice strip_prefixes(struct slice text)
{
	for (int i = 0; i < MAX_PREFIXES && scan_prefix(&text); i++)
		;
	return text;
}

/* Of a patch, of a comment in C, and the line numbers of grep -n and cat -n. */
static bool scan_margin_mark(struct slice *text)
{
	uint64_t number;

	if (scan_decimal(text, &number))
		return scan_word(text, ":") || scan_word(text, "-") || scan_spaces_up_to(text, 2);
	return scan_word(text, "+") || scan_word(text, "*") || scan_word(text, "//");
}

/* trace-cmd's lines start with a name, which then takes in any mark before it. */
static bool name_may_hide_prefix(const struct text_line *line)
{
	return (line->columns & COLUMN_EVENT) && slice_find(line->task.comm, "  ");
}

/* A line's own columns may start like some prefixes, so those go only if that helps. */
static void parse_unprefixed(struct slice text, struct text_line *line)
{
	struct slice rest = strip_prefixes(text);
	struct text_line retry;
	bool marked;

	text_line_parse(rest, line);
	if (line->body.kind < LINE_DAMAGED && !name_may_hide_prefix(line))
		return;
	scan_spaces(&rest);
	text = rest;
	marked = scan_margin_mark(&rest);
	rest = strip_prefixes(marked ? rest : text);
	if (rest.at == text.at)
		return;
	text_line_parse(rest, &retry);
	if (retry.body.kind >= LINE_DAMAGED)
		return;
	if (!marked || !line_has_owner(&retry) || (retry.columns & COLUMN_CPU))
		*line = retry;
}

static bool scan_odd_space(struct slice *text)
{
	static const char *const spaces[] = { "\xc2\xa0", "\u2002", "\u2003", "\u2007",
					      "\u2009",	  "\u202f", "\xa0" };

	for (size_t i = 0; i < ARRAY_SIZE(spaces); i++)
		if (scan_word(text, spaces[i]))
			return true;
	return false;
}

/* A control sequence, or the choice of a character set with which tput ends a colour. */
static bool scan_invisible(struct slice *text)
{
	struct slice rest = *text;

	if (scan_word(text, "\033(B") || scan_word(text, "\r") || scan_word(text, "\u200b") ||
	    scan_word(text, "\ufeff"))
		return true;
	if (!scan_word(&rest, "\033["))
		return false;
	while (!slice_empty(rest) && *rest.at >= ' ' && *rest.at < '@')
		rest.at++;
	if (slice_empty(rest) || *rest.at < '@' || *rest.at > '~')
		return false;
	text->at = rest.at + 1;
	return true;
}

/* The bytes of one character, so that its last one is not taken for a Latin-1 space. */
static void copy_character(struct slice *text, struct writer *out)
{
	bool lead = (*text->at & 0xc0) == 0xc0;

	do
		writer_char(out, *text->at++);
	while (lead && !slice_empty(*text) && (*text->at & 0xc0) == 0x80);
}

static void normalize(struct slice text, struct tabs tabs, struct writer *out)
{
	out->len = 0;
	while (!slice_empty(text)) {
		if (is_plain(*text.at))
			writer_char(out, *text.at++);
		else if (scan_word(&text, "\t"))
			writer_repeat(out, ' ',
				      tabs.width - (tabs.fixed ? 0 : out->len % tabs.width));
		else if (scan_odd_space(&text))
			writer_char(out, ' ');
		else if (!scan_invisible(&text))
			copy_character(&text, out);
	}
}

/* Whether the odd bytes in a line that parsed are where the kernel could have put them. */
static bool is_genuine(const struct text_line *line)
{
	enum line_kind kind = line->body.kind;

	if (kind == LINE_TASK)
		return line->task.pid != PID_UNKNOWN;
	if (kind > LINE_BANNER || line->body.unclosed)
		return false;
	if (!all_plain(line->body.function))
		return false;
	return line->task.exact || (all_plain(line->task.comm) && all_plain(line->next_task.comm));
}

int text_unwrap_parse(struct slice text, struct tabs tabs, struct writer *scratch,
		      struct text_line *line)
{
	struct text_line retry;
	const char *clean;

	text = text_strip_ends(text);
	parse_unprefixed(text, line);
	if (is_genuine(line) || all_plain(text))
		return 0;
	normalize(text, tabs, scratch);
	clean = writer_string(scratch);
	if (!clean)
		return -ENOMEM;
	parse_unprefixed((struct slice){ clean, clean + scratch->len }, &retry);
	if (retry.body.kind == LINE_UNKNOWN || (retry.body.unclosed && line->body.unclosed))
		return 0;
	*line = retry;
	return 0;
}
