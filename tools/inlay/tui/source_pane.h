/* SPDX-License-Identifier: GPL-2.0-only */
/* Shows the source of the cursor's line, with the samples of each source line beside it. */
#ifndef INLAY_TUI_SOURCE_PANE_H
#define INLAY_TUI_SOURCE_PANE_H

#include "tui/state.h"

struct source_view {
	struct source_place place;
	const struct source_file *file; /* NULL if the place has none */
	bool is_call; /* else it is where the function is defined, or its hottest line */
};

/* What the pane shows, or would show. Returns 0 or -ENOMEM. */
int source_pane_locate(struct browser *browser, struct source_view *ret);
/* Its title goes on line @y, which counts towards @height. Returns 0 or -ENOMEM. */
int source_pane_draw(struct browser *browser, int y, int height);

#endif
