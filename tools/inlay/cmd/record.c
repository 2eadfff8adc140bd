// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay record. */
#include "session/record/record.h"

#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "util/log.h"

static const struct option_spec recording_options[] = {
	{ 'o', "output", "FILE", OPTION_STRING, offsetof(struct record_options, output),
	  "write FILE (" RECORD_DEFAULT_FILE
	  "); with --repeat, a directory (" RECORD_DEFAULT_DIRECTORY ")" },
	{ 0, "repeat", "COUNT", OPTION_CUSTOM, offsetof(struct record_options, repeat),
	  "record COUNT runs for inlay diff, each after a sampled one", parse_positive },
	{ 0, "warmup", "COUNT", OPTION_UINT, offsetof(struct record_options, warmup),
	  "first run the command COUNT times, and keep nothing" },
	{},
};

static void record_clear(struct record_options *record)
{
	options_clear(&record->common);
}

static int check_usage(const struct command *command, const struct record_options *record)
{
	const struct session_options *options = &record->common;
	const struct selection *selection = &options->selection;
	const char *vmlinux = options->debuginfo.vmlinux;

	if (options->inputs.count)
		return usage_error(command,
				   "unexpected '%s'\nput -- before a command, and -o before a file",
				   options->inputs.items[0]);
	if (!options_have_target(options))
		return usage_error(
			command,
			"name what to trace: -- COMMAND, -p, --tid, --cgroup, -C, -a or -G");
	if ((record->repeat || record->warmup) && !options->workload)
		return usage_error(command, "--repeat and --warmup need a command to run");
	if ((record->repeat || record->warmup) && options->duration > 0)
		return usage_error(command, "--repeat and --warmup run the command to its end: "
					    "leave out --duration");
	/* Debug info is read after the run, which is late to hear of a slip. */
	if (vmlinux && access(vmlinux, R_OK))
		return log_errno("cannot read %s", vmlinux);
	if (options->sample && (selection->nograph.count || selection->trace.count ||
				selection->notrace.count || selection->max_depth))
		log_note("a recording keeps the frames that -g, -T, -N and depth= would hide from "
			 "samples: give those when you read it");
	if (options->selection.thresh_ns || options->selection.comms.count)
		log_note("a recording keeps the calls that thresh= and --comm would hide: "
			 "give those when you read it");
	return 0;
}

static int run(const struct command *command, int argc, char **argv)
{
	struct record_options record __cleanup(record_clear) = {};
	struct session_options *options = &record.common;
	const struct option_group groups[] = {
		{ "Recording", recording_options, &record },
		{ "What to trace", selection_options, options },
		{ "Sampling", sampling_options, options },
		{ "Live tracing", live_options, options },
		{ "Debug info", debuginfo_options, options },
		{},
	};
	int err = common_options_parse(options, command, groups, argc, argv);

	if (err)
		return err;
	options->sample |= options->counters.count && !record.repeat;
	err = check_usage(command, &record);
	if (err)
		return err;
	return record_command(&record);
}

const struct command cmd_record = {
	.name = "record",
	.summary = "trace or sample into a trace.dat file",
	.usage = "[-o FILE] [OPTION...] -- COMMAND\n"
		 "[-o FILE] [OPTION...] -p PID | --tid TID | -C CPUS | -a | -G FUNCTION\n"
		 "--repeat COUNT [--warmup COUNT] [-o DIRECTORY] [OPTION...] -- COMMAND",
	.examples = "inlay record -- sync\n"
		    "inlay record -G vfs_read --duration 2 -o reads.dat\n"
		    "inlay record --sample -a --duration 10\n"
		    "inlay record --repeat 5 --warmup 1 -o base -- ./benchmark\n",
	.run = run,
};
