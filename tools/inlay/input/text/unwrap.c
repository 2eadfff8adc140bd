// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/unwrap.h"

#include <errno.h>

struct slice text_strip_ends(struct slice text)
{
	scan_word(&text, "\ufeff");
	while (slice_ends(text, "\r"))
		text.end--;
	return text;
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

/* Replaces *@ret by a copy in @out, without odd bytes. Returns 0 or -ENOMEM. */
static int clean_up(struct slice *ret, struct tabs tabs, struct writer *out)
{
	out->len = 0;
	for (struct slice text = *ret; !slice_empty(text);) {
		if (*text.at >= ' ' && *text.at <= '~')
			writer_char(out, *text.at++);
		else if (scan_word(&text, "\t"))
			writer_repeat(out, ' ',
				      tabs.width - (tabs.fixed ? 0 : out->len % tabs.width));
		else if (scan_odd_space(&text))
			writer_char(out, ' ');
		else if (!scan_invisible(&text))
			copy_character(&text, out);
	}
	if (!writer_string(out))
		return -ENOMEM;
	*ret = (struct slice){ out->data, out->data + out->len };
	return 0;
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

/* A terminal echoes Ctrl-C in front of whatever comes next. */
static struct slice strip_echo(struct slice text)
{
	while (slice_len(text) > strlen("^C") && scan_word(&text, "^C"))
		;
	return text;
}

int text_unwrap_clean(struct slice text, struct writer *scratch, struct slice *ret)
{
	*ret = strip_echo(text_strip_ends(text));
	return all_plain(*ret) ? 0 : clean_up(ret, TABS_DEFAULT, scratch);
}

int text_unwrap_poll(struct prefix_poll *poll, struct slice text, struct writer *scratch)
{
	if (text_unwrap_clean(text, scratch, &text))
		return -ENOMEM;
	if (!slice_empty(slice_trim(text)))
		prefix_poll_add(poll, text);
	return 0;
}

int text_unwrap_parse(struct slice text, struct wrapping *wrapping, struct writer *scratch,
		      struct text_line *line)
{
	struct text_line retry;
	bool plain;

	text = strip_echo(text_strip_ends(text));
	plain = all_plain(text);
	prefix_parse(&wrapping->prefix, text, plain, line);
	if (plain || is_genuine(line))
		return 0;
	if (clean_up(&text, wrapping->tabs, scratch))
		return -ENOMEM;
	prefix_parse(&wrapping->prefix, text, true, &retry);
	if (retry.body.kind == LINE_UNKNOWN || (retry.body.unclosed && line->body.unclosed))
		return 0;
	*line = retry;
	return 0;
}
