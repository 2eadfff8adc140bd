// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/folded_line.h"

#include "util/text/units.h"

/* A name of 15 bytes, each spelled \xNN, and "-PID". */
#define MAX_TASK_LENGTH 68

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static void strip_blanks(struct slice *text)
{
	while (!slice_empty(*text) && is_blank(text->end[-1]))
		text->end--;
}

/* awk writes large sums as "1.5e+06". */
static bool parse_count(struct slice text, double *ret)
{
	struct slice rest = text;
	char copy[64];
	uint64_t whole;

	if (!scan_decimal(&rest, &whole) || slice_len(text) >= sizeof(copy))
		return false;
	*ret = whole;
	if (slice_empty(rest))
		return whole <= INT64_MAX;
	if (!is_one_of(*rest.at, ".eE") || memchr(text.at, '\0', slice_len(text)))
		return false;
	memcpy(copy, text.at, slice_len(text));
	copy[slice_len(text)] = '\0';
	return !parse_real(copy, ret) && *ret <= (double)INT64_MAX;
}

bool folded_strip_count(struct slice *text, double *ret)
{
	struct slice rest = *text, count;
	double value;

	strip_blanks(&rest);
	count.end = rest.end;
	while (!slice_empty(rest) && !is_blank(rest.end[-1]))
		rest.end--;
	count.at = rest.end;
	strip_blanks(&rest);
	if (slice_empty(rest) || !parse_count(count, &value))
		return false;
	*text = rest;
	*ret = value;
	return true;
}

bool folded_is_task_stack(struct slice text)
{
	const char *end = slice_find(slice_head(text, MAX_TASK_LENGTH + 1), ";");
	double count;

	/* In prose, and after a call, a space follows the semicolon. */
	return end && folded_strip_count(&text, &count) && end + 1 < text.end && !is_blank(end[1]);
}
