// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay fold. */
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/views/fold.h"

static const struct option_spec fold_options[] = {
	{ 'o', "output", "FILE", OPTION_STRING, 0, "write to FILE, not to standard output" },
	{},
};

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct fold_options fold = {};
	const struct option_group groups[] = {
		{ "Output", fold_options, &fold.output },
		{ "Stacks", stacks_options, &fold.stacks },
		{ "Sampling", sampling_options, &options },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return fold_show(&fold, &options);
}

const struct command cmd_fold = {
	.name = "fold",
	.summary = "print folded stacks, for flamegraph.pl and other tools",
	.usage = "[OPTION...] FILE\n"
		 "[OPTION...] -- COMMAND\n",
	.examples = "inlay fold -- ./workload | flamegraph.pl > kernel.svg\n"
		    "inlay fold -k vmlinux --weight=calls --root=none trace.txt\n",
	.run = run,
};
