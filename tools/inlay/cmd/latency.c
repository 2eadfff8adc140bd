// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay latency. */
#include <inttypes.h>

#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/views/latency.h"

#define FIELD(name) offsetof(struct latency_options, name)

static const struct option_spec latency_options[] = {
	{ 'n', "use-nsec", NULL, OPTION_FLAG, FIELD(buckets.nanoseconds),
	  "count in nanoseconds, not in microseconds" },
	{ 0, "bucket-range", "N", OPTION_UINT, FIELD(buckets.range),
	  "buckets N units wide, not powers of two" },
	{ 0, "min-latency", "N", OPTION_UINT, FIELD(buckets.min),
	  "where they start (default: one range)" },
	{ 0, "max-latency", "N", OPTION_UINT, FIELD(buckets.max),
	  "where they end (default: 20 ranges later)" },
	{ 0, "hide-empty", NULL, OPTION_FLAG, FIELD(hide_empty), "leave out empty buckets" },
	{ 0, "slowest", "N", OPTION_UINT, FIELD(nr_slowest),
	  "trace the callees too, and print the graphs of the N slowest calls" },
	{ 0, "srcline", NULL, OPTION_FLAG, FIELD(srcline),
	  "in those graphs, add the file and line of each call" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write to FILE, not to standard output" },
	{},
};

static int check_buckets(const struct command *command, const struct histogram_config *config)
{
	struct histogram trial __cleanup(histogram_clear) = {};
	int err;

	if (!config->range && (config->min || config->max))
		return usage_error(command, "--min-latency and --max-latency need --bucket-range");
	err = histogram_init(&trial, config);
	if (err == -EDOM)
		return usage_error(command, "--max-latency must be above the minimum, %" PRIu64,
				   config->min ?: config->range);
	if (err == -E2BIG)
		return usage_error(command, "that makes over %d buckets: raise --bucket-range",
				   HISTOGRAM_MAX_BUCKETS);
	return err;
}

static int check_function(const struct command *command, const struct latency_options *latency,
			  const struct session_options *options)
{
	if (!options->selection.trace.count && !options->list_functions)
		return usage_error(command, "name the function to measure with -T");
	if (latency->nr_slowest && options->selection.graph.count)
		return usage_error(command, "--slowest starts its graphs at the function of -T, "
					    "so it takes no -G");
	return 0;
}

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct latency_options latency = {};
	const struct option_group groups[] = {
		{ "The histogram of -T FUNCTION", latency_options, &latency },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = check_buckets(command, &latency.buckets);
	if (!err)
		err = check_function(command, &latency, &options);
	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return latency_show(&latency, &options);
}

const struct command cmd_latency = {
	.name = "latency",
	.summary = "print a histogram of one function's durations",
	.usage = "-T FUNCTION [OPTION...] FILE\n"
		 "-T FUNCTION [OPTION...] -- COMMAND\n",
	.examples = "inlay latency -T vfs_read -a --duration 10\n"
		    "inlay latency -T vfs_fsync --slowest 3 -- ./workload\n"
		    "inlay latency -T kfree -n --bucket-range 100 --hide-empty inlay.dat\n",
	.run = run,
};
