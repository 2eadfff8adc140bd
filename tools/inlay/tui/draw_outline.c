// SPDX-License-Identifier: GPL-2.0-only
#include "tui/draw_outline.h"

#include "tui/screen.h"
#include "tui/search.h"

#define GUIDE_WIDTH 2
/* The cursor's name gets at least this much of the width, or else the tree moves to the left. */
#define NAME_ROOM 32
#define SHIFT_STEP 8

/* How many lines @row is below @from, or -1 if that is not less than @limit. */
static int distance(const struct outline *outline, const struct outline_row *from,
		    const struct outline_row *row, int limit)
{
	for (int count = 0; from && count < limit; from = outline_next(outline, from), count++) {
		if (from == row)
			return count;
	}
	return -1;
}

static bool is_shown(const struct outline *outline, const struct outline_row *row)
{
	while (row && row != outline->zoom) {
		row = row->parent;
		if (row && !row->is_open)
			return false;
	}
	return row;
}

/* A step over the edge scrolls by a line, and a jump puts the cursor in the middle. */
static void scroll_to_cursor(struct outline *outline, int height)
{
	struct outline_row *first = outline->first_shown, *cursor = outline->cursor;
	int line;

	if (!first || !is_shown(outline, first))
		first = NULL;
	line = distance(outline, first, cursor, height + 1);
	if (line == height)
		first = outline_next(outline, first);
	else if (line < 0 && first && outline_next(outline, cursor) == first)
		first = cursor;
	else if (line < 0)
		first = outline_step(outline, cursor, -height / 2);

	/* No room is left empty while there are lines above. */
	outline->first_shown = outline_step(outline, outline_step(outline, first, height - 1),
					    1 - height);
}

/* An only child takes no column, as in inlay tree. */
static bool branches(const struct outline *outline, const struct outline_row *row)
{
	return outline_parent(outline, row) && (row->previous || row->next);
}

static int indent_of(const struct outline *outline, const struct outline_row *row)
{
	int indent = 0;

	while ((row = outline_parent(outline, row)))
		indent += branches(outline, row) ? GUIDE_WIDTH : 0;
	return indent;
}

static void draw_passing_guides(const struct outline *outline, const struct outline_row *row)
{
	if (!row)
		return;
	draw_passing_guides(outline, outline_parent(outline, row));
	if (branches(outline, row))
		screen_text(STYLE_FAINT, !row->next ? "  " : screen_is_ascii() ? "| " : "│ ");
}

static void draw_guides(const struct outline *outline, const struct outline_row *row)
{
	const struct outline_row *parent = outline_parent(outline, row);
	bool ascii = screen_is_ascii();

	draw_passing_guides(outline, parent);
	if (branches(outline, row) && row->next)
		screen_text(STYLE_FAINT, ascii ? "|" : "├");
	else if (branches(outline, row))
		screen_text(STYLE_FAINT, ascii ? "`" : "└");
	else if (parent)
		screen_text(STYLE_FAINT, outline->ops->is_flat ? "<" : ">");

	if (row->has_children && !row->is_open)
		screen_text(STYLE_STRONG, "+ ");
	else if (branches(outline, row))
		screen_text(STYLE_FAINT, ascii ? "- " : "─ ");
	else
		screen_text(STYLE_FAINT, !parent && row->is_open ? "- " : "  ");
}

static void draw_name(const struct outline_row *row, const char *pattern)
{
	bool is_added = row->kind == FRAME_INLINE || row->kind == FRAME_UNTRACED;
	enum screen_style style = is_added ? STYLE_ADDED : STYLE_PLAIN;

	screen_text(search_matches_row(pattern, row) ? STYLE_MATCH : style,
		    row->function ? row->function->name :
		    row->words	  ?:
				    "");
	if (is_added)
		screen_text(style, row->kind == FRAME_INLINE ? "[i]" : "[u]");
	if (row->flags & FRAME_INFERRED)
		screen_text(style, "?");
}

void outline_draw(struct outline *outline, int y, int height, const char *pattern)
{
	const struct outline_row *row;
	int shift = outline->shift;

	screen_line(y, false);
	outline->ops->draw_titles(outline);
	screen_text(STYLE_PLAIN, "  ");
	if (outline->cursor) {
		int indent = indent_of(outline, outline->cursor);
		int excess = min(indent + NAME_ROOM - screen_room(), indent);

		scroll_to_cursor(outline, height);
		if (excess > 0)
			shift += min((excess + SHIFT_STEP - 1) / SHIFT_STEP * SHIFT_STEP, indent);
	}
	screen_text(STYLE_STRONG, outline->ops->heading);

	row = outline->cursor ? outline->first_shown : NULL;
	for (int line = 0; line < height; line++) {
		screen_line(y + 1 + line, row && row == outline->cursor);
		if (!row) {
			screen_text(STYLE_PLAIN,
				    line || outline->cursor ? "" : "  Nothing to show");
			continue;
		}
		outline->ops->draw_figures(outline, row);
		screen_text(STYLE_PLAIN, "  ");
		screen_skip(min(shift, outline->shift + indent_of(outline, row)));
		draw_guides(outline, row);
		draw_name(row, pattern);
		if (outline->ops->draw_note)
			outline->ops->draw_note(outline, row);
		row = outline_next(outline, row);
	}
}
