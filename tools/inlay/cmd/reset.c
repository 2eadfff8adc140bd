// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay reset, which has none. */
#include "cmd/commands.h"
#include "session/live.h"

static int run(const struct command *command, int argc, char **argv)
{
	struct arguments arguments = {};
	int err = options_parse(command, (struct option_group[]){ {} }, argc, argv, &arguments);

	if (!err && (arguments.operands.count || arguments.workload))
		err = usage_error(command, "reset takes no arguments");
	strlist_clear(&arguments.operands);
	if (err)
		return err;
	return live_reset();
}

const struct command cmd_reset = {
	.name = "reset",
	.summary = "undo what a killed inlay left in tracefs",
	.usage = "",
	.examples = "inlay reset",
	.run = run,
};
