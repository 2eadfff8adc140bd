// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay browse. */
#include "session/browse/browse.h"
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "cmd/options/sides.h"
#include "util/log.h"

/* About 200 MB. */
#define DEFAULT_MAX_FRAMES 8000000
/* Of a choice whose default depends on how many inputs there are. */
#define NOT_CHOSEN (-1)

#define FIELD(name) offsetof(struct browse_options, name)

static const struct option_spec browse_options[] = {
	{ 0, "ascii", NULL, OPTION_FLAG, FIELD(ascii), "write nothing but ASCII" },
	{ 0, "max-frames", "N", OPTION_UINT, FIELD(max_frames),
	  "keep at most N frames of single calls (default: 8000000)" },
	{},
};

static void settle_times(struct session_options *options, bool compares)
{
	if ((int)options->overhead == NOT_CHOSEN)
		options->overhead = compares ? OVERHEAD_SUBTRACT : OVERHEAD_KEEP;
	if ((int)options->irqs == NOT_CHOSEN)
		options->irqs = compares ? IRQS_DROP : IRQS_KEEP;
	if ((int)options->sleep == NOT_CHOSEN)
		options->sleep = compares ? SLEEP_DROP : SLEEP_KEEP;
}

static int settle_inputs(const struct command *command, struct session_options *options,
			 const struct diff_options *diff)
{
	if (options->inputs.count > NR_SIDES)
		return usage_error(command, "name one input, or two to compare\n"
					    "to trace a command, put -- before it");
	if (options->inputs.count == NR_SIDES) {
		struct session_options first = *options;

		first.inputs.count = 1;
		return check_input(command, &first) ?: check_sides(command, diff, &options->inputs);
	}
	if (diff->vmlinux.count > 1 || diff->modules[SIDE_BASE].count ||
	    diff->modules[SIDE_NEW].count)
		return usage_error(
			command,
			"a second -k, --base-modules and --new-modules are for two inputs");
	if (diff->vmlinux.count) {
		options->debuginfo.vmlinux = diff->vmlinux.items[0];
		options->debuginfo.required = true;
	}
	return check_input(command, options);
}

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = { .overhead = NOT_CHOSEN,
								    .irqs = NOT_CHOSEN,
								    .sleep = NOT_CHOSEN };
	struct diff_options diff __cleanup(diff_options_clear) = { .stacks.root = ROOT_NONE };
	struct browse_options browse = { .diff = &diff, .max_frames = DEFAULT_MAX_FRAMES };
	const struct option_group groups[] = {
		{ "The browser", browse_options, &browse },
		{ "Source", source_options, &options },
		{ "Stacks", stacks_options, &diff.stacks },
		{ "Sampling", sampling_options, &options },
		{ "Frames and times (for two inputs: subtract, drop, drop)", view_options,
		  &options },
		{ "Debug info of each side", side_options, &diff },
		/* The first is -k, which here may come twice. */
		{ "Debug info", debuginfo_options + 1, &options },
		{ "What to trace or show", selection_options, &options },
		{ "Live tracing", live_options, &options },
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = settle_inputs(command, &options, &diff);
	if (err)
		return err;
	settle_times(&options, options.inputs.count == NR_SIDES);
#ifdef HAVE_NCURSES
	return browse_show(&browse, &options);
#else
	return log_fail(-ENOTSUP, "this inlay was built without ncurses, which browse needs\n"
				  "inlay tree prints the same tree as text");
#endif
}

const struct command cmd_browse = {
	.name = "browse",
	.summary = "explore the tree, the profile and single calls, beside the source",
	.usage = "[OPTION...] FILE\n"
		 "[OPTION...] BASE NEW\n"
		 "[OPTION...] -- COMMAND\n",
	.examples = "inlay browse -G tcp_sendmsg -- ./client\n"
		    "inlay browse --source ~/linux inlay.dat\n"
		    "inlay browse -k old/vmlinux -k new/vmlinux old-runs/ new-runs/\n",
	.run = run,
};
