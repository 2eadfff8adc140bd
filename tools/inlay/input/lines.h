/* SPDX-License-Identifier: GPL-2.0-only */
/* What all readers of lines share: splitting, the limit on length, and lines not understood. */
#ifndef INLAY_INPUT_LINES_H
#define INLAY_INPUT_LINES_H

#include "input/scan.h"
#include "util/io/stream.h"

/*
 * Finds the line that starts at *@offset in the window, gives it without its newline, and moves
 * the offset past it. Reads nothing. Returns 1, or 0 if there is no whole line, or reports one that
 * is too long as line @number.
 */
int lines_next(const struct stream *stream, size_t *offset, uint64_t number, struct slice *line);

/* Returned by value: the start of a line, for a message. */
struct excerpt {
	char text[104];
};

struct excerpt lines_excerpt(struct slice line);

struct bad_lines {
	const char *name; /* of the input */
	bool strict;
	bool reported;
	uint64_t count, first_number;
	const char *first_cause;
	struct excerpt first;
};

/* Counts a line, or reports it if strict. The constant @cause follows "line 7": "is cut short". */
int bad_lines_add(struct bad_lines *bad, uint64_t number, struct slice line, const char *cause);
/* For input that gave no call: reports them as the cause, if there are any. */
int bad_lines_refuse(const struct bad_lines *bad);
/* Warns of them, unless that was done on an earlier pass. */
void bad_lines_report(struct bad_lines *bad);

#endif
