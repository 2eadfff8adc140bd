// SPDX-License-Identifier: GPL-2.0-only
/* Keys that jump: to a name, or to the slowest call. */
#include <errno.h>

#include "tui/draw.h"
#include "tui/keys/binding.h"
#include "tui/search.h"
#include "tui/views/calls.h"
#include "tui/views/stacks.h"
#include "util/text/units.h"

static size_t without_last_character(const char *text, size_t len)
{
	while (len && (text[--len] & 0xc0) == 0x80)
		;
	return len;
}

/* As in less, an empty pattern repeats the last. */
static int ask_pattern(struct browser *browser, int unused)
{
	char typed[sizeof(browser->pattern)] = "";
	size_t len = 0;

	for (;;) {
		int key;

		typed[len] = '\0';
		if (browser_draw(browser, typed))
			return -ENOMEM;
		key = screen_key();
		if (key == INPUT_ENTER)
			break;
		if (key == INPUT_ESCAPE || key == INPUT_GONE || (key == INPUT_BACKSPACE && !len))
			return 0;
		if (key == INPUT_BACKSPACE)
			len = without_last_character(typed, len);
		else if (key == CONTROL('U'))
			len = 0;
		else if (key >= ' ' && key < INPUT_UP && len < MAX_PATTERN)
			typed[len++] = (char)key;
	}
	if (len)
		memcpy(browser->pattern, typed, sizeof(typed));
	return search_next(browser, false);
}

static int repeat_search(struct browser *browser, int backwards)
{
	return search_next(browser, backwards);
}

static struct slowest_call slowest_of(const struct call_log *log, const struct stack_group *group)
{
	struct slowest_call best = {};

	for (uint32_t i = 0; i < group->nr_nodes; i++)
		slowest_call_merge(&best, &log->slowest[group->nodes[i]]);
	return best;
}

/* Why the cursor has no slowest call, or NULL. */
static const char *find_obstacle(struct browser *browser)
{
	const struct browse_subject *subject = browser->settings.subject;
	const struct outline *outline = browser_outline(browser);

	if (!subject->calls)
		return "This input has no single calls";
	if (!subject->has_durations)
		return "The trace has no durations";
	if (outline->ops == &calls_view || !outline->cursor)
		return "Choose a function in the tree or the profile first";
	return NULL;
}

static int go_to_slowest(struct browser *browser, int unused)
{
	const char *obstacle = find_obstacle(browser);
	struct slowest_call slowest;

	if (obstacle)
		return browser_say(browser, "%s", obstacle);
	slowest = slowest_of(browser->settings.subject->calls,
			     stack_row_group(browser_outline(browser)->cursor));
	if (!slowest.ran)
		return browser_say(browser, "The trace has no call of this");
	if (!slowest.kept)
		return browser_say(browser, "No call of this was kept: see --max-frames");

	while (browser->views[browser->current].ops != &calls_view)
		browser->current++;
	if (browser_update(browser) || calls_view_reveal(browser_outline(browser), &slowest))
		return -ENOMEM;
	if (slowest.kept->total_ns < slowest.ns)
		return browser_say(browser, "The slowest that was kept; one of %s was left out",
				   format_ns((double)slowest.ns).text);
	return browser_say(browser, "The slowest call: %s", format_ns((double)slowest.ns).text);
}

const struct key_binding finding_keys[] = {
	{ { '/' },
	  ask_pattern,
	  0,
	  "/, n N",
	  "search for a function; the next match, or the one before" },
	{ { 'n' }, repeat_search, false },
	{ { 'N' }, repeat_search, true },
	{ { 's' }, go_to_slowest, 0, "s", "go to the slowest single call of this line" },
	{},
};
