// SPDX-License-Identifier: GPL-2.0-only
/* Keys that choose what is shown: the view, the frames, the metric and the order. */
#include <errno.h>

#include "analysis/browse/diff_tree.h"
#include "tui/keys/binding.h"
#include "tui/views/stacks.h"

static int choose_view(struct browser *browser, int place)
{
	if ((size_t)place >= browser->nr_views)
		return browser_say(browser, "This input has no such view");
	browser->current = place;
	return 0;
}

static int cycle_view(struct browser *browser, int direction)
{
	browser->current = (browser->current + browser->nr_views + direction) % browser->nr_views;
	return 0;
}

static int hide_function(struct browser *browser, int unused)
{
	const struct outline_row *row = browser_outline(browser)->cursor;

	if (!row || !row->function)
		return browser_say(browser, "This line is no function");
	if (strlist_add(&browser->settings.lens.hidden, row->function->source_name))
		return -ENOMEM;
	browser_invalidate(browser);
	return browser_say(browser, "%s is hidden; X shows it again", row->function->source_name);
}

static int show_hidden(struct browser *browser, int unused)
{
	browser->settings.lens.hidden.count = 0;
	browser_invalidate(browser);
	return 0;
}

static int toggle_inlined(struct browser *browser, int unused)
{
	browser->settings.lens.no_inline = !browser->settings.lens.no_inline;
	browser_invalidate(browser);
	return 0;
}

static int cycle_metric(struct browser *browser, int unused)
{
	struct browse_settings *settings = &browser->settings;
	const struct outline_ops *ops = browser_outline(browser)->ops;
	unsigned int step = settings->subject->is_diff ? NR_DIFF_FIGURES : 1, count;

	if (ops != &tree_view && ops != &profile_view)
		return browser_say(browser, "This view has only times");
	count = settings->subject->stacks->tree->metrics.count;
	if (count == step)
		return browser_say(browser, "This input has no other metric");
	settings->metric = (settings->metric + step) % count;
	browser_invalidate(browser);
	return 0;
}

static int toggle_order(struct browser *browser, int unused)
{
	struct browse_settings *settings = &browser->settings;
	const struct outline_ops *ops = browser_outline(browser)->ops;

	if (ops == &profile_view)
		settings->profile_by_self = !settings->profile_by_self;
	else if ((ops == &tree_view && settings->subject->calls) || settings->subject->spikes)
		settings->by_weight = !settings->by_weight;
	else
		return browser_say(browser, "This view has no other order");

	/* Who sorts a list wants to see its top. */
	if (ops != &tree_view)
		outline_clear(browser_outline(browser));
	browser_invalidate(browser);
	return 0;
}

const struct key_binding choosing_keys[] = {
	{ { '1' },
	  choose_view,
	  0,
	  "1 2 3, Tab",
	  "the merged tree, the profile, single calls; the next" },
	{ { '2' }, choose_view, 1 },
	{ { '3' }, choose_view, 2 },
	{ { '\t' }, cycle_view, 1 },
	{ { INPUT_BACK_TAB }, cycle_view, -1 },
	{ { 'x' }, hide_function, 0, "x X", "hide this function, or show all hidden ones again" },
	{ { 'X' }, show_hidden },
	{ { 'i' }, toggle_inlined, 0, "i", "hide or show inlined [i] and untraced [u] frames" },
	{ { 'm' }, cycle_metric, 0, "m", "the next metric: time, calls, samples or a counter" },
	{ { 'o' },
	  toggle_order,
	  0,
	  "o",
	  "sort the tree by weight, or the profile by self; and back" },
	{},
};
