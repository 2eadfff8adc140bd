// SPDX-License-Identifier: GPL-2.0-only
/* inlay record: traces into a trace.dat, or several times into a directory of them. */
#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "capture/target/untraced.h"
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "infer/decoder.h"
#include "session/live.h"
#include "session/record_file.h"
#include "session/record_run.h"
#include "util/log.h"
#include "util/signals.h"
#include "util/text/units.h"

#define DEFAULT_FILE "inlay.dat"
#define DEFAULT_DIRECTORY "inlay.runs"
#define RUN_NAME "run-%03" PRIu64 ".dat"
#define RUN_PATTERN "run-[0-9][0-9][0-9]*.dat"

struct record_args {
	struct session_options options;
	const char *output;
	uint64_t repeat, warmup;
	struct debuginfo *debuginfo;
};

static int parse_count(void *field, const char *value)
{
	return parse_uint(value, field) || !*(uint64_t *)field ? -EINVAL : 0;
}

static const struct option_spec record_options[] = {
	{ 'o', "output", "FILE", OPTION_STRING, offsetof(struct record_args, output),
	  "write FILE (" DEFAULT_FILE "); with --repeat, a directory (" DEFAULT_DIRECTORY ")" },
	{ 0, "repeat", "COUNT", OPTION_CUSTOM, offsetof(struct record_args, repeat),
	  "record COUNT runs for inlay diff, each after an untraced one", parse_count },
	{ 0, "warmup", "COUNT", OPTION_UINT, offsetof(struct record_args, warmup),
	  "first run the command COUNT times, and keep nothing" },
	{},
};

static void record_clear(struct record_args *record)
{
	debuginfo_free(record->debuginfo);
	options_clear(&record->options);
}

static int check_usage(const struct command *command, const struct record_args *record)
{
	const struct session_options *options = &record->options;
	const char *vmlinux = options->debuginfo.vmlinux;

	if (options->inputs.count)
		return usage_error(command,
				   "unexpected '%s'\nput -- before a command, and -o before a file",
				   options->inputs.items[0]);
	if (!options_have_target(options))
		return usage_error(command,
				   "name what to trace: -- COMMAND, -p, --tid, -C, -a or -G");
	if ((record->repeat || record->warmup) && !options->workload)
		return usage_error(command, "--repeat and --warmup need a command to run");
	if ((record->repeat || record->warmup) && options->duration > 0)
		return usage_error(command, "--repeat and --warmup run the command to its end: "
					    "leave out --duration");
	/* Debug info is read after the run, which is late to hear of a slip. */
	if (vmlinux && access(vmlinux, R_OK))
		return log_errno("cannot read %s", vmlinux);
	if (options->selection.thresh_ns || options->selection.comms.count)
		log_note("a recording keeps the calls that thresh= and --comm would hide: "
			 "give those when you read it");
	return 0;
}

static int warm_up(const struct record_args *record)
{
	struct trace_info unused __cleanup(trace_info_clear) = {};
	int err = 0;

	for (uint64_t i = 0; !err && i < record->warmup && !signals_caught(); i++)
		err = untraced_run(record->options.workload, &unused);
	return err;
}

static int is_run(const struct dirent *entry)
{
	return fnmatch(RUN_PATTERN, entry->d_name, 0) == 0;
}

/* The runs of an earlier series must not pass for runs of this one. */
static int prepare_directory(const char *directory)
{
	struct dirent **runs __cleanup(memory_release) = NULL;
	int count, err = 0;

	if (mkdir(directory, 0777) && errno != EEXIST)
		return log_errno("cannot create the directory %s", directory);
	count = scandir(directory, &runs, is_run, NULL);
	if (count < 0)
		return log_errno("cannot record several runs into %s", directory);
	for (int i = 0; i < count; i++) {
		char *path;

		if (!err && asprintf(&path, "%s/%s", directory, runs[i]->d_name) < 0) {
			err = -ENOMEM;
		} else if (!err) {
			err = record_file_retire(path);
			free(path);
		}
		free(runs[i]);
	}
	return err;
}

static int record_numbered_run(const struct record_args *record, const char *directory,
			       uint64_t number)
{
	struct trace_info untraced __cleanup(trace_info_clear) = {};
	struct capture *capture __cleanup(capture_release) = NULL;
	struct writer path __cleanup(writer_clear) = {};
	int err = untraced_run(record->options.workload, &untraced);

	if (err || signals_caught())
		return err;
	writer_printf(&path, "%s/" RUN_NAME, directory, number);
	if (!writer_string(&path))
		return -ENOMEM;
	err = live_prepare_recording(&record->options, record->debuginfo, &capture);
	return err   ?:
		       record_run(capture, &record->options, record->debuginfo, &untraced,
				  path.data);
}

static int record_series(const struct record_args *record)
{
	const char *directory = record->output ?: DEFAULT_DIRECTORY;
	int err = prepare_directory(directory) ?: warm_up(record);

	for (uint64_t number = 1; !err && number <= record->repeat; number++) {
		if (!signals_caught())
			err = record_numbered_run(record, directory, number);
		if (!err && signals_caught())
			return log_fail(-EINTR, "interrupted in run %" PRIu64 " of %" PRIu64,
					number, record->repeat);
	}
	return err;
}

static int record_once(const struct record_args *record, struct capture *capture)
{
	static const struct trace_info no_facts;
	int err = warm_up(record);

	if (err || signals_caught())
		return err ?: log_fail(-EINTR, "interrupted before tracing began");
	return record_run(capture, &record->options, record->debuginfo, &no_facts,
			  record->output ?: DEFAULT_FILE);
}

static int run(const struct command *command, int argc, char **argv)
{
	struct record_args record __cleanup(record_clear) = {};
	struct capture *capture __cleanup(capture_release) = NULL;
	struct session_options *options = &record.options;
	const struct option_group groups[] = {
		{ "Recording", record_options, &record },
		{ "What to trace", selection_options, options },
		{ "Live tracing", live_options, options },
		{ "Debug info", debuginfo_options, options },
		{},
	};
	int err = common_options_parse(options, command, groups, argc, argv);

	if (!err)
		err = check_usage(command, &record);
	if (err)
		return err;
	options->debuginfo.sources = true;
	options->debuginfo.hash_code = hash_instructions;
	/* Sites can be inferred later, wherever the debug info is. */
	options->debuginfo.required = options->debuginfo.vmlinux ||
				      options->inline_mode == INLINE_ON;
	err = debuginfo_new(&options->debuginfo, &record.debuginfo);
	if (!err)
		err = live_prepare_recording(options, record.debuginfo, &capture);
	if (err || !capture)
		return err;

	signals_catch();
	if (!record.repeat)
		return record_once(&record, capture);
	/* That one only showed that tracing is possible, before any file is touched. */
	capture_free(take(capture));
	return record_series(&record);
}

const struct command cmd_record = {
	.name = "record",
	.summary = "trace into a trace.dat file",
	.usage = "[-o FILE] [OPTION...] -- COMMAND\n"
		 "[-o FILE] [OPTION...] -p PID | --tid TID | -C CPUS | -a | -G FUNCTION\n"
		 "--repeat COUNT [--warmup COUNT] [-o DIRECTORY] [OPTION...] -- COMMAND",
	.examples = "inlay record -- sync\n"
		    "inlay record -G vfs_read --duration 2 -o reads.dat\n"
		    "inlay record --repeat 5 --warmup 1 -o base -- ./benchmark\n",
	.run = run,
};
