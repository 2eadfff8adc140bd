// SPDX-License-Identifier: GPL-2.0-only
#include "tui/draw.h"

#include <errno.h>

#include "analysis/browse/diff_tree.h"
#include "output/diff/words.h"
#include "tui/draw_outline.h"
#include "tui/screen.h"
#include "tui/source_pane.h"
#include "tui/views/calls.h"
#include "tui/views/stacks.h"

static void draw_whole(const struct browse_settings *settings)
{
	const struct metric_value *values =
		&settings->subject->stacks->tree->top->values[settings->metric];
	const struct metric *metric = settings_metric(settings);
	const char *instrument = metric->sampled ? "sampled " : "traced ";

	screen_printf(STYLE_PLAIN, " %s%s %s", metric->unit == UNIT_NS ? instrument : "",
		      metric->name,
		      format_amount(metric->unit, settings_amount(settings, values->total)).text);
	if (settings->subject->is_diff)
		screen_printf(STYLE_PLAIN, " to %s",
			      format_amount(metric->unit,
					    settings_amount(settings, values[DIFF_NEW].total))
				      .text);
	screen_text(STYLE_PLAIN, " |");
}

static void draw_choices(const struct browse_settings *settings, const struct outline *outline)
{
	const struct strlist *hidden = &settings->lens.hidden;

	if (outline->ops == &tree_view || outline->ops == &profile_view)
		draw_whole(settings);
	if (outline->ops != &profile_view && outline->ops != &calls_view && settings->by_weight)
		screen_text(STYLE_PLAIN, " sorted |");
	if (outline->zoom != outline->top)
		screen_text(STYLE_PLAIN, " zoomed |");
	if (settings->lens.no_inline)
		screen_text(STYLE_PLAIN, " no inlined |");
	if (hidden->count)
		screen_printf(STYLE_PLAIN, " %zu hidden |", hidden->count);
}

static void draw_tabs(struct browser *browser)
{
	screen_line(0, true);
	for (size_t i = 0; i < browser->nr_views; i++) {
		bool is_current = i == browser->current;

		screen_printf(is_current ? STYLE_STRONG : STYLE_PLAIN,
			      is_current ? "[%zu %s]" : " %zu %s ", i + 1,
			      browser->views[i].ops->name);
	}
	screen_text(STYLE_PLAIN, " |");
	draw_choices(&browser->settings, browser_outline(browser));
	screen_printf(STYLE_PLAIN, " %s", browser->settings.subject->title);
}

static void draw_last_line(const struct browser *browser, const char *typed)
{
	size_t nr_faults = browser->settings.subject->faults.count;

	screen_line(screen_height() - 1, false);
	if (typed) {
		screen_skip(max((int)strlen(typed) + 2 - screen_room(), 0));
		screen_printf(STYLE_PLAIN, "/%s", typed);
	} else if (*browser->message) {
		screen_printf(STYLE_STRONG, " %s", browser->message);
	} else {
		screen_text(STYLE_FAINT, " ? help  q quit  Enter fold  / search  a source");
		if (nr_faults)
			screen_printf(STYLE_HOT, "  = %zu warning%s", nr_faults, plural(nr_faults));
	}
}

int browser_draw(struct browser *browser, const char *typed)
{
	int height = browser_outline_height(browser), pane_height = browser_pane_height(browser);

	outline_draw(browser_outline(browser), 1, height, typed ?: browser->pattern);
	if (pane_height && source_pane_draw(browser, 2 + height, pane_height))
		return -ENOMEM;
	draw_tabs(browser);
	draw_last_line(browser, typed);
	screen_show(typed);
	return 0;
}
