/* SPDX-License-Identifier: GPL-2.0-only */
/* Undoes what terminals, editors, mail and logs do to a line. */
#ifndef INLAY_INPUT_TEXT_UNWRAP_H
#define INLAY_INPUT_TEXT_UNWRAP_H

#include "input/text/prefix.h"
#include "util/io/writer.h"

/* What a tab stands for. */
struct tabs {
	unsigned int width;
	bool fixed; /* always so many spaces, not up to the next stop */
};

#define TABS_DEFAULT ((struct tabs){ .width = 8 })

/* What is to be undone. Parsing updates it, so each pass over a text needs its own copy. */
struct wrapping {
	struct tabs tabs;
	struct prefix_rule prefix;
};

/* Without carriage returns at the end, and without a byte-order mark. */
struct slice text_strip_ends(struct slice text);
/*
 * Parses @text without its prefix, colour codes, tabs and odd spaces. A line that
 * reads well with such bytes in a task's name or a comment keeps them. @line may point into
 * @scratch, which is overwritten. Returns 0 or -ENOMEM.
 */
int text_unwrap_parse(struct slice text, struct wrapping *wrapping, struct writer *scratch,
		      struct text_line *line);
/* Gives @text without colour codes, tabs and odd spaces, perhaps in @scratch. 0 or -ENOMEM. */
int text_unwrap_clean(struct slice text, struct writer *scratch, struct slice *ret);
/* Adds @text to @poll, and overwrites @scratch. Returns 0 or -ENOMEM. */
int text_unwrap_poll(struct prefix_poll *poll, struct slice text, struct writer *scratch);

#endif
