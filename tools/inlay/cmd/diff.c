// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay diff. */
#include "analysis/diff/result.h"
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "cmd/options/sides.h"
#include "cmd/options/sampling.h"

#define DEFAULT_TOP 6

#define FIELD(name) offsetof(struct diff_options, name)

static int parse_limit(void *gate, const char *value)
{
	return gate_add(gate, value);
}

static const struct option_spec judge_options[] = {
	{ 0, "fail-above", "LIMIT", OPTION_CUSTOM, FIELD(gate),
	  "exit with 1 if the total (15%), or a function with its callees (vfs_read=5%), is this much slower; may repeat",
	  parse_limit },
	{ 0, "normalize", "FUNCTION", OPTION_STRING, FIELD(normalize),
	  "compare per call of this function" },
	{ 0, "metric", "NAME", OPTION_STRING, FIELD(metric),
	  "judge the total by samples, trace, wall, system, user or a counter (default: the best there is)" },
	{ 0, "drift", "remove|keep", OPTION_CHOICE, FIELD(drift),
	  "what all sampled functions gain or lose together (default: remove)" },
	{},
};

static const struct option_spec output_options[] = {
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON instead of the table" },
	{ 0, "markdown", NULL, OPTION_FLAG, FIELD(markdown), "print the table as Markdown" },
	{ 0, "folded", NULL, OPTION_FLAG, FIELD(folded), "print folded stacks with two counts" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output), "print to this file" },
	{ 0, "top", "N", OPTION_UINT, FIELD(top),
	  "the table shows this many functions (default: 6)" },
	{ 0, "all", NULL, OPTION_FLAG, FIELD(all), "every function, and every list in full" },
	{ 0, "svg", "FILE", OPTION_STRING, FIELD(svg), "also draw a differential flame graph" },
	{ 0, "color-by", "self|total", OPTION_CHOICE, FIELD(color_by),
	  "which change its colours show at first" },
	{},
};

static int check_usage(const struct command *command, const struct diff_options *diff,
		       const struct strlist *operands)
{
	int nr_formats = diff->json + diff->markdown + diff->folded;

	if (operands->count != NR_SIDES)
		return usage_error(command,
				   "name BASE and NEW: each a trace, or a directory of them");
	if (check_sides(command, diff, operands))
		return -EINVAL;
	if (nr_formats > 1)
		return usage_error(command, "choose one of --json, --markdown and --folded");
	if (nr_formats && diff->svg && is_stdout(diff->svg) && is_stdout(diff->output))
		return usage_error(command, "--svg - takes standard output: use -o for the rest");
	if (!is_stdout(diff->svg) && diff->output && !strcmp(diff->svg, diff->output))
		return usage_error(command, "-o and --svg need a file each");
	return 0;
}

static int run_diff(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {
		.overhead = OVERHEAD_SUBTRACT,
		.irqs = IRQS_DROP,
		.sleep = SLEEP_DROP,
	};
	struct diff_options diff __cleanup(diff_options_clear) = { .top = DEFAULT_TOP };
	const struct option_group groups[] = {
		{ "Judgement", judge_options, &diff },
		{ "Output", output_options, &diff },
		{ "Samples, where the runs have them", sampling_options, &options },
		{ "Stacks", stacks_options, &diff.stacks },
		{ "Frames and times (default: subtract, drop, drop)", view_options, &options },
		{ "Debug info of each side", side_options, &diff },
		/* The first is -k, which here may come twice. */
		{ "Debug info", debuginfo_options + 1, &options },
		{ "What to compare", selection_options, &options },
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	/* There is no command to trace, so "--" only ends the options. */
	for (char **word = take(options.workload); !err && word && *word; word++)
		err = strlist_add(&options.inputs, *word);
	if (!err)
		err = check_usage(command, &diff, &options.inputs);
	if (err)
		return err;
	return diff_show(&diff, &options);
}

const struct command cmd_diff = {
	.name = "diff",
	.summary = "what got slower between two runs or two kernels, and why",
	.usage = "[OPTION...] BASE NEW",
	.examples = "inlay diff -k old/vmlinux -k new/vmlinux old-runs/ new-runs/\n"
		    "inlay diff base.dat new.dat --svg diff.svg\n"
		    "inlay diff --fail-above 15% --fail-above vfs_read=5% base/ new/\n",
	.run = run_diff,
	.failure_status = DIFF_ABORT,
};
