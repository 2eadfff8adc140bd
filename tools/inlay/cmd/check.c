// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/commands.h"
#include "session/check/machine.h"
#include "session/check/trace.h"

static int run(const struct command *command, int argc, char **argv)
{
	struct settings settings __cleanup(settings_clear) = {};
	const struct option_group groups[] = { { "Debug info", debuginfo_options, &settings }, {} };
	const struct strlist *operands = &settings.arguments.operands;
	int err = settings_parse(&settings, command, groups, argc, argv);

	if (err)
		return err;
	if (operands->count > 1 || settings.arguments.workload)
		return usage_error(command, "check takes one trace, or none");
	return operands->count ? check_trace(&settings, operands->items[0]) :
				 check_machine(&settings);
}

const struct command cmd_check = {
	.name = "check",
	.summary = "tell what this machine supports, or what a trace holds",
	.usage = "[OPTION...] [FILE]",
	.examples = "inlay check\n"
		    "inlay check -k vmlinux trace.txt",
	.run = run,
};
