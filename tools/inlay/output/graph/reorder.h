/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts printed lines back into the order of the input. A zeroed buffer is empty. */
#ifndef INLAY_OUTPUT_GRAPH_REORDER_H
#define INLAY_OUTPUT_GRAPH_REORDER_H

#include <errno.h>
#include <stdbool.h>

#include "util/containers/array.h"
#include "util/io/writer.h"

enum line_role {
	ROLE_OTHER,
	ROLE_SEQUEL, /* more of the comment on the input's line before */
	ROLE_CUT, /* no line: here the task's stack was dropped */
};

struct ordered_line {
	uint64_t serial; /* lines of one serial keep the order in which they were added */
	const char *comm; /* NULL for a line of no task */
	size_t offset;
	uint32_t len; /* with its newline */
	int32_t pid;
	uint16_t cpu;
	uint8_t role; /* enum line_role */
};

struct reorder {
	struct writer text; /* print a line here, then call reorder_add() */
	struct ordered_line *lines;
	size_t count, capacity;
	size_t next_offset;
	bool unsorted;
};

/* Ends the line that was printed since the last one. Fills in its offset and length. */
static inline int reorder_add(struct reorder *reorder, struct ordered_line line)
{
	size_t count = reorder->count;

	writer_char(&reorder->text, '\n');
	if (reorder->text.err || array_reserve(&reorder->lines, &reorder->capacity, count + 1))
		return -ENOMEM;
	line.offset = reorder->next_offset;
	line.len = reorder->text.len - line.offset;
	reorder->next_offset = reorder->text.len;
	if (count && reorder->lines[count - 1].serial > line.serial)
		reorder->unsorted = true;
	reorder->lines[reorder->count++] = line;
	return 0;
}

/* Hands over the lines before @serial, in order, and forgets them. */
int reorder_drain(struct reorder *reorder, uint64_t serial,
		  int (*take_line)(const struct ordered_line *line, const char *text,
				   void *context),
		  void *context);
void reorder_clear(struct reorder *reorder);

#endif
