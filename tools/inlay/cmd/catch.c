// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay catch. */
#include "session/catch/catch.h"

#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "trace/limits.h"
#include "util/text/units.h"

#define FIELD(name) offsetof(struct catch_options, name)

static int parse_limit(void *field, const char *value)
{
	struct slow_limit limit = {};

	if (*value == 'p') {
		if (parse_real(value + 1, &limit.percentile) || limit.percentile <= 0 ||
		    limit.percentile >= 100)
			return -EINVAL;
	} else if (parse_duration(value, &limit.ns) || !limit.ns || limit.ns > MAX_DURATION_NS) {
		return -EINVAL;
	}
	*(struct slow_limit *)field = limit;
	return 0;
}

static const struct option_spec catch_options[] = {
	{ 'T', "trace-funcs", "FUNCTION", OPTION_LIST, FIELD(common.selection.trace),
	  "the function to watch; may repeat" },
	{ 0, "above", "DURATION|pN", OPTION_CUSTOM, FIELD(above),
	  "explain calls that take longer, such as 10ms, or p99.9 to learn that percentile",
	  parse_limit },
	{ 0, "count", "COUNT", OPTION_CUSTOM, FIELD(count), "stop after so many slow calls",
	  parse_positive },
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "also keep the spikes as a recording, which inlay catch FILE explains again" },
	{ 0, "exec", "COMMAND", OPTION_STRING, FIELD(exec),
	  "run this shell command for each spike, with $INLAY_PID, $INLAY_CULPRIT and more" },
	{},
};

static void catch_clear(struct catch_options *options)
{
	options_clear(&options->common);
}

static int check_file_usage(const struct command *command, const struct catch_options *options)
{
	const struct selection *selection = &options->common.selection;
	const char *file = options->common.inputs.items[0];

	if (options->output || options->above.percentile > 0 || selection->delay_ms)
		return usage_error(command,
				   "-o, -D and a percentile are for a live watch, not for '%s'",
				   file);
	if (selection->pids.size)
		return usage_error(command,
				   "the spikes of '%s' know threads only: use --tid, not -p", file);
	return check_input(command, &options->common);
}

static int check_usage(const struct command *command, const struct catch_options *options)
{
	const struct session_options *common = &options->common;

	if (common->inputs.count)
		return check_file_usage(command, options);
	if (common->list_functions)
		return 0;
	if (!common->selection.trace.count)
		return usage_error(command,
				   "name the function to watch with -T, or a file to read");
	if (!options->above.ns && options->above.percentile <= 0)
		return usage_error(command,
				   "say which calls are slow: --above 10ms, or --above p99.9");
	if (common->max_size && !options->output)
		return usage_error(command, "--max-size limits the file of -o");
	return 0;
}

static int run(const struct command *command, int argc, char **argv)
{
	struct catch_options options __cleanup(catch_clear) = {};
	const struct option_group groups[] = {
		{ "Slow calls", catch_options, &options },
		{ "Whose calls (default: every task's)", target_options, &options.common },
		{ "Live tracing", live_options, &options.common },
		{ "Debug info", debuginfo_options, &options.common },
		{},
	};
	int err = common_options_parse(&options.common, command, groups, argc, argv);

	if (!err)
		err = check_usage(command, &options);
	return err ? err : catch_command(&options);
}

const struct command cmd_catch = {
	.name = "catch",
	.summary = "wait for slow calls of a function, and say why each was slow",
	.usage = "-T FUNCTION --above DURATION [OPTION...] [-- COMMAND]\n"
		 "[OPTION...] FILE\n",
	.examples = "inlay catch -T vfs_write --above 10ms\n"
		    "inlay catch -T vfs_fsync_range --above p99.9 --comm postgres --count 5\n"
		    "inlay catch -T handle_mm_fault --above 2ms -o faults.dat -- ./workload\n"
		    "inlay catch --json faults.dat\n",
	.run = run,
};
