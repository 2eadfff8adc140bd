// SPDX-License-Identifier: GPL-2.0-only
#include "input/lines.h"

#include <inttypes.h>

#include "trace/limits.h"
#include "util/log.h"
#include "util/text/units.h"

int lines_next(const struct stream *stream, size_t *offset, uint64_t number, struct slice *line)
{
	size_t left = stream->len - *offset, len;
	const char *start, *newline;

	if (!left)
		return 0;
	start = stream->data + *offset;
	newline = memchr(start, '\n', left);
	len = newline ? (size_t)(newline - start) : left;
	if (len > MAX_LINE_LENGTH)
		return log_fail(-E2BIG,
				"%s:%" PRIu64 ": the line is longer than the limit of %d MiB\n"
				"if this is a text trace, its line ends have been lost",
				stream->name, number, MAX_LINE_LENGTH >> 20);
	if (!newline && !stream->ended)
		return 0;
	*line = (struct slice){ start, start + len };
	*offset += len + !!newline;
	return 1;
}

struct excerpt lines_excerpt(struct slice line)
{
	struct excerpt excerpt = {};
	size_t room = sizeof(excerpt.text) - sizeof("...");
	size_t len = min(slice_len(line), room);

	for (size_t i = 0; i < len; i++)
		excerpt.text[i] = line.at[i] && line.at[i] != '\n' ? line.at[i] : '?';
	if (slice_len(line) > room)
		memcpy(excerpt.text + len, "...", sizeof("..."));
	return excerpt;
}

int bad_lines_add(struct bad_lines *bad, uint64_t number, struct slice line, const char *cause)
{
	if (bad->strict)
		return log_fail(-EBADMSG,
				"%s:%" PRIu64 ": the line %s: %s\n"
				"remove it, or leave out --strict to skip such lines",
				bad->name, number, cause, lines_excerpt(line).text);
	if (!bad->count++) {
		bad->first_number = number;
		bad->first_cause = cause;
		bad->first = lines_excerpt(line);
	}
	return 0;
}

int bad_lines_refuse(const struct bad_lines *bad)
{
	if (!bad->count)
		return 0;
	return log_fail(
		-EBADMSG,
		"%s: no call found, and %" PRIu64 " line%s not understood; line %" PRIu64
		" %s: %s\nuse the text as the kernel or trace-cmd printed it, or the trace.dat",
		bad->name, bad->count, plural(bad->count), bad->first_number, bad->first_cause,
		bad->first.text);
}

void bad_lines_report(struct bad_lines *bad)
{
	if (!bad->count || bad->reported)
		return;
	bad->reported = true;
	log_warning("%s: %" PRIu64 " line%s not understood; %sline %" PRIu64 "%s %s: %s", bad->name,
		    bad->count, plural(bad->count), bad->count > 1 ? "the first, " : "",
		    bad->first_number, bad->count > 1 ? "," : "", bad->first_cause,
		    bad->first.text);
}
