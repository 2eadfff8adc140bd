/* SPDX-License-Identifier: GPL-2.0-only */
/* Draws the lines of an outline. */
#ifndef INLAY_TUI_DRAW_OUTLINE_H
#define INLAY_TUI_DRAW_OUTLINE_H

#include "tui/outline.h"

/*
 * The titles go on line @y, and @height lines below them. Scrolls so that the cursor can be seen.
 * The names that match @pattern stand out.
 */
void outline_draw(struct outline *outline, int y, int height, const char *pattern);

#endif
