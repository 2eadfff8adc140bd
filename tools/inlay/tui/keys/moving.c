// SPDX-License-Identifier: GPL-2.0-only
/* Keys that move about in one outline. */
#include <errno.h>

#include "tui/keys/binding.h"

#define SIDE_STEP 8
#define MAX_SHIFT 4096
/* As many as can be made without a wait. */
#define MAX_UNFOLDED 5000

static int move_by_line(struct browser *browser, int direction)
{
	struct outline *outline = browser_outline(browser);

	outline->cursor = outline_step(outline, outline->cursor, direction);
	return 0;
}

static int move_by_half_pages(struct browser *browser, int count)
{
	struct outline *outline = browser_outline(browser);
	int lines = max(browser_outline_height(browser), 2) * count / 2;

	outline->cursor = outline_step(outline, outline->cursor, lines);
	outline->first_shown = outline_step(outline, outline->first_shown, lines);
	return 0;
}

static int move_to_end(struct browser *browser, int direction)
{
	struct outline *outline = browser_outline(browser);

	outline->cursor = direction < 0 ? outline_first(outline) : outline_last(outline);
	return 0;
}

static int move_sideways(struct browser *browser, int direction)
{
	struct outline *outline = browser_outline(browser);

	outline->shift = min(max(outline->shift + direction * SIDE_STEP, 0), MAX_SHIFT);
	return 0;
}

static int move_in(struct browser *browser, int unused)
{
	struct outline *outline = browser_outline(browser);

	if (!outline->cursor->is_open)
		return outline_unfold(outline, outline->cursor);
	outline->cursor = outline->cursor->first_child ?: outline->cursor;
	return 0;
}

static int move_out(struct browser *browser, int unused)
{
	struct outline *outline = browser_outline(browser);

	if (outline->cursor->is_open)
		outline->cursor->is_open = false;
	else
		outline->cursor = outline_parent(outline, outline->cursor) ?: outline->cursor;
	return 0;
}

static int move_to_heaviest(struct browser *browser, int unused)
{
	return outline_follow_heaviest(browser_outline(browser));
}

static int toggle_fold(struct browser *browser, int unused)
{
	return browser_outline(browser)->cursor->is_open ? move_out(browser, 0) :
							   move_in(browser, 0);
}

static int unfold_all(struct browser *browser, int everywhere)
{
	struct outline *outline = browser_outline(browser);
	int ret = outline_unfold_all(outline, everywhere ? outline->zoom : outline->cursor,
				     MAX_UNFOLDED);

	if (ret <= 0)
		return ret;
	return browser_say(browser, "Only the first part is unfolded: press %c for more",
			   everywhere ? 'E' : 'e');
}

static int fold_all(struct browser *browser, int everywhere)
{
	struct outline *outline = browser_outline(browser);

	outline_fold_all(outline, everywhere ? outline->zoom : outline->cursor);
	return 0;
}

static int zoom_in(struct browser *browser, int unused)
{
	struct outline *outline = browser_outline(browser);

	outline->zoom = outline->cursor;
	if (outline_unfold(outline, outline->cursor))
		return -ENOMEM;
	return outline->ops->is_flat ? 0 : outline_fill(outline, browser_outline_height(browser));
}

static int zoom_out(struct browser *browser, int unused)
{
	struct outline *outline = browser_outline(browser);

	outline->zoom = outline->top;
	outline_reveal(outline, outline->cursor);
	return 0;
}

const struct key_binding moving_keys[] = {
	{ { 'j', INPUT_DOWN, CONTROL('N') }, move_by_line, 1, "j k Down Up", "move by a line" },
	{ { 'k', INPUT_UP, CONTROL('P') }, move_by_line, -1 },
	{ { ' ', 'f', INPUT_PAGE_DOWN, CONTROL('F') },
	  move_by_half_pages,
	  2,
	  "Space b, d u",
	  "move by a page, or by half a page" },
	{ { 'b', INPUT_PAGE_UP, CONTROL('B') }, move_by_half_pages, -2 },
	{ { 'd', CONTROL('D') }, move_by_half_pages, 1 },
	{ { 'u', CONTROL('U') }, move_by_half_pages, -1 },
	{ { 'g', '<', INPUT_HOME },
	  move_to_end,
	  -1,
	  "g G",
	  "go to the first line, or to the last" },
	{ { 'G', '>', INPUT_END }, move_to_end, 1 },
	{ { '[' }, move_sideways, -1, "[ ]", "scroll sideways" },
	{ { ']' }, move_sideways, 1 },
	{ { INPUT_ENTER, '+' },
	  toggle_fold,
	  0,
	  "Enter, Right Left",
	  "fold or unfold; unfold or go in, fold or go out" },
	{ { INPUT_RIGHT }, move_in },
	{ { INPUT_LEFT }, move_out },
	{ { 'e' },
	  unfold_all,
	  false,
	  "e c, E C",
	  "unfold or fold all under this line, or everywhere" },
	{ { 'c' }, fold_all, false },
	{ { 'E' }, unfold_all, true },
	{ { 'C' }, fold_all, true },
	{ { 'H' }, move_to_heaviest, 0, "H", "follow the heaviest path from this line" },
	{ { 'z' }, zoom_in, 0, "z, Esc", "zoom into this line, or out again" },
	{ { INPUT_ESCAPE, 'Z', INPUT_BACKSPACE }, zoom_out },
	{},
};
