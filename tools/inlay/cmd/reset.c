// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/recovery.h"
#include "cmd/commands.h"
#include "util/log.h"
#include "util/text/units.h"

static int run(const struct command *command, int argc, char **argv)
{
	struct tracing *tracing __cleanup(tracing_release) = NULL;
	struct arguments arguments = {};
	struct census census __cleanup(census_clear) = {};
	int err = options_parse(command, (struct option_group[]){ {} }, argc, argv, &arguments);

	if (!err && (arguments.operands.count || arguments.workload))
		err = usage_error(command, "reset takes no arguments");
	strlist_clear(&arguments.operands);
	err = err ?: tracing_open(&tracing);
	err = err ?: recovery_run(tracing, &census);
	if (err)
		return err;

	if (!census.nr_dead)
		log_note("nothing to undo");
	if (census.nr_living)
		log_note("left alone: %zu run%s that %s still tracing", census.nr_living,
			 plural(census.nr_living), census.nr_living == 1 ? "is" : "are");
	return 0;
}

const struct command cmd_reset = {
	.name = "reset",
	.summary = "undo what a killed inlay left in tracefs",
	.usage = "",
	.examples = "inlay reset",
	.run = run,
};
