// SPDX-License-Identifier: GPL-2.0-only
#include "tui/text_page.h"

#include <string.h>

#include "tui/screen.h"

/* How much of @text goes on a line of @width. It ends at a space, if it can. */
static int fitting_length(const char *text, int width)
{
	const char *space;

	if (strnlen(text, width + 1) <= (size_t)width)
		return (int)strlen(text);
	space = memrchr(text, ' ', width + 1);
	return space && space > text ? (int)(space - text) : width;
}

/* Returns how many lines there are in all. */
static int draw_lines(const struct strlist *lines, int first, int height)
{
	int count = 0;

	for (int y = 1; y <= height; y++)
		screen_line(y, false);
	for (size_t i = 0; i < lines->count; i++) {
		const char *rest = lines->items[i];
		int indent = 1;

		do {
			int len = fitting_length(rest, max(screen_width() - indent, 1));

			if (count >= first && count < first + height) {
				screen_line(1 + count - first, false);
				screen_printf(STYLE_PLAIN, "%*s%.*s", indent, "", len, rest);
			}
			rest += len + (rest[len] == ' ');
			indent = 3;
			count++;
		} while (*rest);
	}
	return count;
}

void text_page_show(const char *title, const struct strlist *lines)
{
	for (int first = 0;;) {
		int height = max(screen_height() - 2, 1), last_first, key;

		screen_line(0, true);
		screen_printf(STYLE_STRONG, " %s", title);
		last_first = max(draw_lines(lines, first, height) - height, 0);
		screen_line(height + 1, false);
		screen_text(STYLE_FAINT,
			    first < last_first ? " Space shows more; q goes back" : " q goes back");
		screen_show(false);

		key = screen_key();
		if (key == 'j' || key == INPUT_DOWN || key == 'k' || key == INPUT_UP)
			first += key == 'j' || key == INPUT_DOWN ? 1 : -1;
		else if (key == ' ' || key == INPUT_PAGE_DOWN)
			first += height;
		else if (key == 'b' || key == INPUT_PAGE_UP)
			first -= height;
		else if (key != INPUT_RESIZE)
			return;
		first = max(min(first, last_first), 0);
	}
}
