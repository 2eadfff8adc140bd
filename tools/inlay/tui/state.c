// SPDX-License-Identifier: GPL-2.0-only
#include "tui/state.h"

#include <errno.h>
#include <stdarg.h>

#include "tui/carry.h"
#include "tui/screen.h"
#include "tui/views/calls.h"
#include "tui/views/spikes.h"
#include "tui/views/stacks.h"

/* The tabs, the titles of the columns, and the last line. */
#define FIXED_LINES 3
#define MIN_PANE_HEIGHT 4

void browser_init(struct browser *browser, const struct browse_subject *subject)
{
	struct browse_settings *settings = &browser->settings;

	*browser = (struct browser){ .settings.subject = subject };
	if (subject->spikes) {
		browser->views[browser->nr_views++] = (struct browser_view){ &spikes_view,
									     .is_stale = true };
		return;
	}
	settings->metric = settings->subject->stacks->tree->metrics.weight;
	settings->profile_by_self = subject->is_diff;
	browser->views[browser->nr_views++].ops = &tree_view;
	browser->views[browser->nr_views++].ops = &profile_view;
	if (subject->calls)
		browser->views[browser->nr_views++].ops = &calls_view;
	browser_invalidate(browser);
}

void browser_clear(struct browser *browser)
{
	for (size_t i = 0; i < browser->nr_views; i++) {
		outline_clear(&browser->views[i].outline);
		strlist_clear(&browser->views[i].lens.hidden);
	}
	strlist_clear(&browser->settings.lens.hidden);
}

void browser_invalidate(struct browser *browser)
{
	const struct browse_subject *subject = browser->settings.subject;

	if (subject->stacks)
		stack_index_set_lens(subject->stacks, &browser->settings.lens);
	for (size_t i = 0; i < browser->nr_views; i++)
		browser->views[i].is_stale = true;
}

static int copy_lens(struct lens *to, const struct lens *from)
{
	to->no_inline = from->no_inline;
	to->hidden.count = 0;
	for (size_t i = 0; i < from->hidden.count; i++) {
		if (strlist_add(&to->hidden, from->hidden.items[i]))
			return -ENOMEM;
	}
	return 0;
}

int browser_update(struct browser *browser)
{
	struct browser_view *view = &browser->views[browser->current];
	struct outline old __cleanup(outline_clear) = {};
	int err;

	if (!view->is_stale)
		return 0;
	view->is_stale = false;
	old = view->outline;
	err = outline_init(&view->outline, view->ops, &browser->settings);
	if (!err && old.cursor)
		err = outline_carry(&view->outline, &old, &view->lens);
	else if (!err && !view->ops->starts_folded)
		err = outline_fill(&view->outline, browser_outline_height(browser));
	return err ? err : copy_lens(&view->lens, &browser->settings.lens);
}

int browser_say(struct browser *browser, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(browser->message, sizeof(browser->message), format, args);
	va_end(args);
	return 0;
}

int browser_pane_height(const struct browser *browser)
{
	int height = (screen_height() - FIXED_LINES) * 2 / 5;

	return browser->pane.is_shown && height >= MIN_PANE_HEIGHT ? height : 0;
}

int browser_outline_height(const struct browser *browser)
{
	return max(screen_height() - FIXED_LINES - browser_pane_height(browser), 1);
}
