/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of the browser, for the parts that draw it and change it. */
#ifndef INLAY_TUI_STATE_H
#define INLAY_TUI_STATE_H

#include "tui/outline.h"
#include "tui/settings.h"

#define MAX_VIEWS 3
#define MAX_PATTERN 200

struct browser_view {
	const struct outline_ops *ops;
	struct outline outline; /* zeroed until the view is first shown */
	struct lens lens; /* with which the outline was made */
	bool is_stale; /* the settings have changed since */
};

struct source_pane {
	bool is_shown;
	bool of_callee; /* it shows the function itself, not its call */
	int scroll;
};

struct browser {
	struct browse_settings settings;
	struct browser_view views[MAX_VIEWS];
	size_t nr_views, current;
	struct source_pane pane;
	char pattern[MAX_PATTERN + 1]; /* of the last search */
	char message[2 * MAX_PATTERN]; /* for the last line, until the next key */
	bool is_done;
};

/* Chooses the views and the metric to start with. */
void browser_init(struct browser *browser, const struct browse_subject *subject);
/* Usable as a guard. */
void browser_clear(struct browser *browser);

/* To be called after any change of the settings. */
void browser_invalidate(struct browser *browser);
/* Makes or renews the outline of the current view, if need be. Returns 0 or -ENOMEM. */
int browser_update(struct browser *browser);
/* Returns 0, so that a command can end with it. */
__printf(2, 3) int browser_say(struct browser *browser, const char *format, ...);

/* The lines that the source pane has, with its title, and those that are left for the outline. */
int browser_pane_height(const struct browser *browser);
int browser_outline_height(const struct browser *browser);

static inline struct outline *browser_outline(struct browser *browser)
{
	return &browser->views[browser->current].outline;
}

#endif
