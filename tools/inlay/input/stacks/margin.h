/* SPDX-License-Identifier: GPL-2.0-only */
/* What a log, grep or a mail has put around each line of a profiler's text. */
#ifndef INLAY_INPUT_STACKS_MARGIN_H
#define INLAY_INPUT_STACKS_MARGIN_H

#include "input/text/prefix.h"
#include "util/io/stream.h"

/* Zeroed for text as it was printed. */
struct margin {
	struct prefix_shape prefix;
	bool is_double_spaced;
};

/* Looks at the first lines of the window. Returns 1 if they have a margin, 0, or a reported error. */
int margin_find(const struct stream *stream, struct margin *ret);
/* As lines_next(), but gives the line without the margin, and counts *@number up. */
int margin_next_line(const struct margin *margin, const struct stream *stream, size_t *offset,
		     uint64_t *number, struct slice *line);

#endif
