// SPDX-License-Identifier: GPL-2.0-only
#include "tui/search.h"

#include <fnmatch.h>

struct search_goal {
	struct outline_goal goal;
	const struct outline *outline;
	const char *pattern;
};

static bool matches_text(const char *pattern, const char *text)
{
	bool minds_case = strpbrk(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	char glob[MAX_PATTERN + sizeof("**")];

	if (!strpbrk(pattern, "*?["))
		return minds_case ? strstr(text, pattern) : strcasestr(text, pattern);
	snprintf(glob, sizeof(glob), "*%s*", pattern);
	return fnmatch(glob, text, minds_case ? 0 : FNM_CASEFOLD) == 0;
}

static bool matches_function(const void *pattern, const struct function *function)
{
	return matches_text(pattern, function->name);
}

bool search_matches_row(const char *pattern, const struct outline_row *row)
{
	const char *text = row->function ? row->function->name : row->words;

	return *pattern && text && matches_text(pattern, text);
}

static bool is_match(const struct outline_goal *goal, const struct outline_row *row)
{
	return search_matches_row(container_of(goal, const struct search_goal, goal)->pattern, row);
}

static bool has_match(const struct outline_goal *goal, const struct outline_row *row)
{
	const struct outline *outline = container_of(goal, const struct search_goal, goal)->outline;

	return outline->ops->has_sought && outline->ops->has_sought(outline, row);
}

/* Returns an enum outline_finding or -ENOMEM. *@nr_hidden gets the functions that it passed over. */
static int find(struct browser *browser, bool backwards, size_t *nr_hidden)
{
	struct outline *outline = browser_outline(browser);
	const struct search_goal search = { { is_match, has_match }, outline, browser->pattern };
	struct stack_index *index = browser->settings.subject->stacks;

	*nr_hidden = index ? stack_index_seek(index, matches_function, browser->pattern) : 0;
	return outline_find(outline, &search.goal, backwards);
}

static int set_no_inline(struct browser *browser, bool no_inline)
{
	browser->settings.lens.no_inline = no_inline;
	browser_invalidate(browser);
	return browser_update(browser);
}

static int find_inlined(struct browser *browser, bool backwards, size_t *nr_hidden)
{
	int ret = set_no_inline(browser, false);

	if (!ret)
		ret = find(browser, backwards, nr_hidden);
	if (ret == FOUND_NOTHING)
		return set_no_inline(browser, true);
	browser_say(browser, "Only inlined frames match, so they are shown again");
	return ret < 0 ? ret : FOUND_AHEAD;
}

int search_next(struct browser *browser, bool backwards)
{
	const struct outline *outline = browser_outline(browser);
	size_t nr_hidden;
	int ret;

	if (!*browser->pattern)
		return browser_say(browser, "Nothing has been searched for: press /");
	ret = find(browser, backwards, &nr_hidden);
	if (ret == FOUND_NOTHING && nr_hidden && browser->settings.lens.no_inline)
		ret = find_inlined(browser, backwards, &nr_hidden);
	if (ret == FOUND_WRAPPED)
		return browser_say(browser, "The search went on from the %s",
				   backwards ? "bottom" : "top");
	if (ret != FOUND_NOTHING)
		return min(ret, 0);
	return browser_say(browser, "Not found%s: %s%s",
			   outline->zoom != outline->top ? " in this zoom" : "", browser->pattern,
			   nr_hidden ? " (X shows the hidden functions)" : "");
}
