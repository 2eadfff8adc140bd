/* SPDX-License-Identifier: GPL-2.0-only */
/* Undoes what terminals, editors, mail and logs do to a line. */
#ifndef INLAY_INPUT_TEXT_UNWRAP_H
#define INLAY_INPUT_TEXT_UNWRAP_H

#include "input/text/line.h"
#include "util/io/writer.h"

/* What a tab stands for. */
struct tabs {
	unsigned int width;
	bool fixed; /* always so many spaces, not up to the next stop */
};

#define TABS_DEFAULT ((struct tabs){ .width = 8 })

/* Without carriage returns at the end, and without a byte-order mark. */
struct slice text_strip_ends(struct slice text);
/*
 * Parses @text without its quotes, log prefixes, colour codes, tabs and odd spaces. A line that
 * reads well with such bytes in a task's name or a comment keeps them. @line may point into
 * @scratch, which is overwritten. Returns 0 or -ENOMEM.
 */
int text_unwrap_parse(struct slice text, struct tabs tabs, struct writer *scratch,
		      struct text_line *line);

#endif
