/* SPDX-License-Identifier: GPL-2.0-only */
/* Headings, items and tables, for a terminal or as Markdown. All text is escaped here. */
#ifndef INLAY_OUTPUT_DIFF_DOCUMENT_H
#define INLAY_OUTPUT_DIFF_DOCUMENT_H

#include <stdbool.h>

#include "util/containers/array.h"
#include "util/io/writer.h"

/* Lines that list words are filled up to this. */
#define DOCUMENT_WIDTH 100

/* Set the first two fields, and leave the rest zero. Errors stick in @out. */
struct document {
	struct writer *out;
	bool markdown;

	bool has_text, wants_gap;
	struct writer cells; /* of the table that is being built: escaped, each ending in NUL */
};

/* Usable as a guard. */
void document_clear(struct document *doc);

/* What follows is a block of its own. */
void document_gap(struct document *doc);
/* Starts a block. */
__printf(2, 3) void document_heading(struct document *doc, const char *format, ...);
/* A line of a list, at @level 0 or deeper. */
__printf(3, 4) void document_item(struct document *doc, int level, const char *format, ...);
/* An item that lists words after @lead, in at most @max_lines lines, or in any number if 0. */
void document_words(struct document *doc, const char *lead, const struct strlist *list,
		    int max_lines);

/* Cells come row by row; the first row holds the titles. */
__printf(2, 3) void document_cell(struct document *doc, const char *format, ...);
/* Several cells of plain text, with a "|" between them. */
void document_cells(struct document *doc, const char *texts);
/* Writes the cells as a block. @columns has 'l' or 'r' for each column, or '-' to leave it out. */
void document_table(struct document *doc, const char *columns);

#endif
