/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What grep, a log, a console or a mail puts before each line. No prefix is known beforehand: the
 * columns start at the first place from which the rest reads as a line of a trace. A prefix found
 * so has a shape, by which the next lines lose theirs, also those that have no columns.
 */
#ifndef INLAY_INPUT_TEXT_PREFIX_H
#define INLAY_INPUT_TEXT_PREFIX_H

#include "input/text/line.h"

#define MAX_PREFIX_LENGTH 256

/* The punctuation, with 'w' for each word or number: "[w]w:" for "[  12.5] kernel: ". */
struct prefix_shape {
	char marks[MAX_PREFIX_LENGTH + 1];
};

/* @prefix must be no longer than MAX_PREFIX_LENGTH. */
void prefix_shape_of(struct slice prefix, struct prefix_shape *ret);
/* Takes a prefix of that @shape off @text, if it has one. */
bool prefix_scan(struct slice *text, const struct prefix_shape *shape);

/* A zeroed rule is for text that has shown no prefix yet. */
struct prefix_rule {
	struct prefix_shape shape; /* of the last prefix found */
	bool usual; /* most lines have one */
	bool spaced; /* the space after it is its own, not the trace's */
	unsigned int columns; /* enum line_columns: those that all calls have */
};

/* What the first lines say about prefixes. A zeroed poll is empty. */
struct prefix_poll {
	uint64_t nr_lines;
	bool from_trace_cmd; /* untouched, so that a name before the columns is an instance's */
	struct prefix_votes {
		uint64_t nr_with, nr_without, nr_alike, nr_unspaced;
		unsigned int columns_with, columns_without; /* those that all such lines have */
		struct prefix_shape last, repeated;
	} ranks[RANK_COLUMNS + 1];
};

/* Whether more lines would be ignored. */
bool prefix_poll_is_closed(const struct prefix_poll *poll);
/* @text must be free of tabs and colour codes. */
void prefix_poll_add(struct prefix_poll *poll, struct slice text);
void prefix_poll_result(const struct prefix_poll *poll, struct prefix_rule *ret);

/* Parses what follows the prefix. If @learn is set, one of a new shape is looked for, and kept. */
void prefix_parse(struct prefix_rule *rule, struct slice text, bool learn, struct text_line *line);
/* Differs between prefixes that name different files, hosts or containers. 0 if it names none. */
uint64_t prefix_origin(struct slice prefix);

#endif
