// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay profile. */
#include <string.h>

#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/views/lines.h"
#include "session/views/profile.h"

/* perf's keys are avg and count, and the titles of the columns work too. */
static int parse_order(void *field, const char *value)
{
	static const struct {
		const char *word;
		enum flat_order order;
	} keys[] = {
		{ "total", SORT_TOTAL }, { "self", SORT_SELF },	  { "avg", SORT_MEAN },
		{ "mean", SORT_MEAN },	 { "p50", SORT_P50 },	  { "p99", SORT_P99 },
		{ "max", SORT_MAX },	 { "count", SORT_CALLS }, { "calls", SORT_CALLS },
		{ "name", SORT_NAME },
	};
	struct profile_options *profile = field;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(value, keys[i].word) == 0) {
			profile->flat.order = keys[i].order;
			profile->has_order = true;
			return 0;
		}
	}
	return -EINVAL;
}

#define FIELD(name) offsetof(struct profile_options, name)

static const struct option_spec profile_options[] = {
	{ 's', "sort", "total|self|avg|p50|p99|max|count|name", OPTION_CUSTOM, 0,
	  "the order of the rows (default: total; for lines, self)", parse_order },
	{ 0, "by", "function|file|site|task|line", OPTION_CHOICE, FIELD(flat.by),
	  "what a row stands for (default: function)" },
	{ 0, "callers", "FUNCTION", OPTION_STRING, FIELD(flat.callers_of),
	  "only FUNCTION, with a row for each caller" },
	{ 0, "annotate", "FUNCTION", OPTION_STRING, FIELD(annotate),
	  "print the source of FUNCTION, with the samples of each line" },
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON, not a table" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write to FILE, not to standard output" },
	{},
};

static const struct option_spec weight_options[] = {
	WEIGHT_OPTION("what --sort total and self go by (default: time)"),
	{},
};

static bool shows_lines(const struct profile_options *profile)
{
	return profile->annotate || profile->flat.by == BY_LINE;
}

static int check_options(const struct command *command, const struct profile_options *profile,
			 const struct session_options *options)
{
	const struct flat_config *config = &profile->flat;
	enum flat_order order = config->order;

	if (config->callers_of &&
	    (config->by == BY_FILE || config->by == BY_TASK || shows_lines(profile)))
		return usage_error(command, "--callers goes with --by function or --by site; "
					    "to narrow another profile to one function, use -G");
	if (!shows_lines(profile))
		return 0;
	if (profile->annotate && (profile->has_order || (config->by && config->by != BY_LINE)))
		return usage_error(command,
				   "--annotate follows the source, and takes no --by or --sort");
	if (order != SORT_SELF && order != SORT_TOTAL && order != SORT_NAME)
		return usage_error(command,
				   "lines have no calls: sort them by self, total or name");
	if (options->no_sample || config->stacks.weight == WEIGHT_CALLS)
		return usage_error(command, "only samples know their lines: "
					    "leave out --no-sample and --weight=calls");
	return 0;
}

static int show_lines(const struct profile_options *profile, struct session_options *options)
{
	struct lines_options lines = { .output = profile->output,
				       .stacks = profile->flat.stacks,
				       .annotate = profile->annotate,
				       .json = profile->json };

	if (profile->flat.order == SORT_NAME)
		lines.order = LINES_BY_POSITION;
	else if (profile->has_order && profile->flat.order == SORT_TOTAL)
		lines.order = LINES_BY_TOTAL;
	return lines_show(&lines, options);
}

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct profile_options profile = {};
	const struct option_group groups[] = {
		{ "Profile", profile_options, &profile },
		{ "Weight", weight_options, &profile.flat.stacks },
		{ "Sampling", sampling_options, &options },
		{ "Source code", source_options, &options },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = check_options(command, &profile, &options);
	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return shows_lines(&profile) ? show_lines(&profile, &options) :
				       profile_show(&profile, &options);
}

const struct command cmd_profile = {
	.name = "profile",
	.summary = "print a table of calls and times, by function",
	.usage = "[OPTION...] FILE\n"
		 "[OPTION...] -- COMMAND\n",
	.examples = "inlay profile --sample --sort self -- ./workload\n"
		    "inlay profile -k vmlinux --callers _raw_spin_lock --by site trace.txt\n"
		    "inlay profile --annotate vfs_read --source ~/linux inlay.dat\n"
		    "inlay profile --by task --json inlay.dat\n",
	.run = run,
};
