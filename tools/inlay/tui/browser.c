// SPDX-License-Identifier: GPL-2.0-only
#include "tui/browser.h"

#include <errno.h>

#include "tui/draw.h"
#include "tui/keys/binding.h"
#include "tui/source_pane.h"
#include "tui/text_page.h"
#include "util/containers/intern.h"
#include "util/log.h"

static int show_help(struct browser *browser, int unused);

static int add_all(struct strlist *lines, const char *prefix, const struct strlist *more)
{
	for (size_t i = 0; i < more->count; i++) {
		const char *line = intern_printf("%s%s", prefix, more->items[i]);

		if (!line || strlist_add(lines, line))
			return -ENOMEM;
	}
	return 0;
}

static int show_notes(struct browser *browser, int unused)
{
	const struct browse_subject *subject = browser->settings.subject;
	struct strlist lines __cleanup(strlist_clear) = {};

	if (add_all(&lines, "warning: ", &subject->faults) ||
	    add_all(&lines, "", &subject->notes) ||
	    add_all(&lines, "hidden: ", &browser->settings.lens.hidden))
		return -ENOMEM;
	text_page_show(subject->title, &lines);
	return 0;
}

static int redraw(struct browser *browser, int unused)
{
	screen_invalidate();
	return 0;
}

static int quit(struct browser *browser, int unused)
{
	browser->is_done = true;
	return 0;
}

static const struct key_binding general_keys[] = {
	{ { '=' }, show_notes, 0, "=", "what the figures include, and what is missing" },
	{ { '?', 'h' }, show_help, 0, "? h, Ctrl-L", "this help; draw the screen anew" },
	{ { CONTROL('L') }, redraw },
	{ { 'q', 'Q', INPUT_GONE }, quit, 0, "q", "quit" },
	{},
};

static const struct key_binding *const key_groups[] = {
	moving_keys, finding_keys, choosing_keys, source_keys, general_keys,
};

static int show_help(struct browser *browser, int unused)
{
	struct strlist lines __cleanup(strlist_clear) = {};

	for (size_t i = 0; i < ARRAY_SIZE(key_groups); i++) {
		for (const struct key_binding *binding = key_groups[i]; binding->act; binding++) {
			const char *line;

			if (!binding->help)
				continue;
			line = intern_printf("%-19s%s", binding->names, binding->help);
			if (!line || strlist_add(&lines, line))
				return -ENOMEM;
		}
	}
	text_page_show("Keys", &lines);
	return 0;
}

static const struct key_binding *find_binding(const struct key_binding *binding, int key)
{
	for (; binding->act; binding++) {
		for (size_t i = 0; i < MAX_KEYS && binding->keys[i]; i++) {
			if (binding->keys[i] == key)
				return binding;
		}
	}
	return NULL;
}

static int press(struct browser *browser, int key)
{
	*browser->message = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(key_groups); i++) {
		const struct key_binding *binding = find_binding(key_groups[i], key);

		if (binding && key_groups[i] == moving_keys && !browser_outline(browser)->cursor)
			return 0;
		if (binding)
			return binding->act(browser, binding->value);
	}
	return browser_say(browser, "This key does nothing: ? lists the keys");
}

/* The pane is open at first if it has something to show. Only then is the outline's height known. */
static int start(struct browser *browser)
{
	struct source_view view;

	if (browser_update(browser) || source_pane_locate(browser, &view))
		return -ENOMEM;
	if (browser->settings.subject->greeting)
		browser_say(browser, "%s", browser->settings.subject->greeting);
	if (!view.file || !view.file->path)
		return 0;
	browser->pane.is_shown = true;
	outline_clear(browser_outline(browser));
	browser_invalidate(browser);
	return browser_update(browser);
}

static int step(struct browser *browser)
{
	const struct outline_row *cursor = browser_outline(browser)->cursor;
	int err = browser_draw(browser, NULL), key;

	if (err)
		return err;
	key = screen_key();
	if (key == INPUT_RESIZE)
		return 0;
	err = press(browser, key);
	if (!err)
		err = browser_update(browser);
	if (browser_outline(browser)->cursor != cursor)
		browser->pane.scroll = 0;
	return err;
}

int browser_run(const struct browse_subject *subject, bool ascii)
{
	struct browser browser __cleanup(browser_clear) = {};
	int err = screen_open(ascii);
	enum log_level level;

	if (err)
		return err;
	/* A message would tear the screen. */
	level = log_set_level(LOG_SILENT);
	browser_init(&browser, subject);
	for (err = start(&browser); !err && !browser.is_done;)
		err = step(&browser);
	screen_close();
	log_set_level(level);
	return err;
}
