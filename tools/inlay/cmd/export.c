// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay export. */
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/views/export.h"

static const struct option_spec export_options[] = {
	{ 0, "format", "perfetto|callgrind|pprof", OPTION_CHOICE,
	  offsetof(struct export_options, format), "the viewer to write for; required" },
	{ 'o', "output", "FILE", OPTION_STRING, offsetof(struct export_options, output),
	  "write to FILE, not to standard output" },
	{},
};

static int check_options(const struct command *command, const struct export_options *export)
{
	if (export->format == EXPORT_UNSET)
		return usage_error(command, "choose a --format: perfetto, callgrind or pprof");
	if (export->format == EXPORT_PERFETTO && (export->stacks.weight || export->stacks.root))
		return usage_error(command, "a timeline has no stacks for --weight and --root");
	return 0;
}

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct export_options export = { .format = EXPORT_UNSET };
	const struct option_group groups[] = {
		{ "Output", export_options, &export },
		{ "Stacks, for callgrind and pprof", stacks_options, &export.stacks },
		{ "Sampling", sampling_options, &options },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = check_options(command, &export);
	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return export_show(&export, &options);
}

const struct command cmd_export = {
	.name = "export",
	.summary = "write a trace for Perfetto, KCachegrind or pprof",
	.usage = "--format=FORMAT [OPTION...] FILE\n"
		 "--format=FORMAT [OPTION...] -- COMMAND\n",
	.examples = "inlay export --format=perfetto -o timeline.json -- ./workload\n"
		    "inlay export --format=callgrind -o callgrind.out.kernel inlay.dat\n"
		    "inlay export --format=pprof -o kernel.pb.gz -k vmlinux trace.txt\n",
	.run = run,
};
