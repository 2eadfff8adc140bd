// SPDX-License-Identifier: GPL-2.0-only
#include "session/browse/browse.h"

#include <signal.h>

#include "session/browse/load.h"
#include "tui/browser.h"
#include "tui/screen.h"
#include "util/signals.h"

static int load_and_show(const struct browse_options *browse, struct session_options *options)
{
	struct loaded loaded __cleanup(loaded_clear) = { .details.max_frames = browse->max_frames };
	int err;

	if (options->inputs.count == NR_SIDES)
		err = load_comparison(&loaded, browse->diff, options);
	else
		err = load_input(&loaded, &browse->diff->stacks, options);
	if (err || !loaded.subject.title)
		return err;

	/* These two only end the tracing. */
	if (signals_caught() == SIGINT || signals_caught() == SIGUSR1)
		signals_forget();
	return signals_caught() ? 0 : browser_run(&loaded.subject, browse->ascii);
}

int browse_show(const struct browse_options *browse, struct session_options *options)
{
	/* First: the lack of a terminal must not cost a live run. */
	int err = options->list_functions || options->dry_run ? 0 : screen_check();

	if (!err)
		err = load_and_show(browse, options);
	if (!err && signals_caught()) {
		signal(signals_caught(), SIG_DFL);
		raise(signals_caught());
	}
	return err;
}
