// SPDX-License-Identifier: GPL-2.0-only
/* Keys for the source: its pane, and the editor. */
#include <errno.h>
#include <string.h>

#include "tui/editor.h"
#include "tui/keys/binding.h"
#include "tui/source_pane.h"

#define SCROLL_LINES 3

static int toggle_pane(struct browser *browser, int unused)
{
	browser->pane.is_shown = !browser->pane.is_shown;
	if (browser->pane.is_shown && !browser_pane_height(browser))
		return browser_say(browser, "The terminal is too low for the source");
	return 0;
}

static int toggle_callee(struct browser *browser, int unused)
{
	browser->pane = (struct source_pane){ true, !browser->pane.of_callee };
	return browser_say(browser, "The source shows %s",
			   browser->pane.of_callee ? "each function itself" :
						     "the line of each call");
}

static int scroll_pane(struct browser *browser, int direction)
{
	browser->pane.is_shown = true;
	browser->pane.scroll += direction * SCROLL_LINES;
	return 0;
}

static int open_editor(struct browser *browser, int unused)
{
	struct source_view view;
	int status;

	if (source_pane_locate(browser, &view))
		return -ENOMEM;
	if (!view.file)
		return browser_say(browser, "No source line is known for this");
	if (!view.file->path)
		return browser_say(browser, "%s was not found: name its tree with --source",
				   view.file->name);
	status = editor_run(view.file->path, view.place.position.line);
	if (status < 0)
		return browser_say(browser, "Cannot run %s: %s", editor_command(),
				   strerror(-status));
	if (status)
		return browser_say(browser, "%s ended with status %d: set EDITOR to choose another",
				   editor_command(), status);
	return 0;
}

const struct key_binding source_keys[] = {
	{ { 'a' }, toggle_pane, 0, "a, J K", "show or hide the source; scroll it" },
	{ { 'J' }, scroll_pane, 1 },
	{ { 'K' }, scroll_pane, -1 },
	{ { 'A' }, toggle_callee, 0, "A", "the source of the function itself, or of its call" },
	{ { 'v' }, open_editor, 0, "v", "open $EDITOR at that line" },
	{},
};
