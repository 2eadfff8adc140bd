// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay check. */
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/check/machine.h"
#include "session/check/trace.h"

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	const struct option_group groups[] = { { "Debug info", debuginfo_options, &options }, {} };
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (err)
		return err;
	if (options.inputs.count > 1 || options.workload)
		return usage_error(command, "check takes one trace, or none");
	if (options.inputs.count)
		return check_trace(&options, options.inputs.items[0]);
	return check_machine(&options);
}

const struct command cmd_check = {
	.name = "check",
	.summary = "tell what this machine supports, or what a trace holds",
	.usage = "[OPTION...] [FILE]",
	.examples = "inlay check\n"
		    "inlay check -k vmlinux trace.txt",
	.run = run,
};
