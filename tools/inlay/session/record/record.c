// SPDX-License-Identifier: GPL-2.0-only
#include "session/record/record.h"

#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "capture/target/untraced.h"
#include "infer/decoder.h"
#include "session/live.h"
#include "session/record/file.h"
#include "session/record/run.h"
#include "util/log.h"
#include "util/signals.h"

#define RUN_NAME "run-%03" PRIu64 ".dat"
#define RUN_PATTERN "run-[0-9][0-9][0-9]*.dat"

static int warm_up(const struct record_options *options)
{
	struct trace_info unused __cleanup(trace_info_clear) = {};
	int err = 0;

	for (uint64_t i = 0; !err && i < options->warmup && !signals_caught(); i++)
		err = untraced_run(options->common.workload, &unused);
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

static int record_numbered_run(const struct session_options *options, struct debuginfo *debuginfo,
			       const char *directory, uint64_t number)
{
	struct trace_info untraced __cleanup(trace_info_clear) = {};
	struct capture *capture __cleanup(capture_release) = NULL;
	struct writer path __cleanup(writer_clear) = {};
	int err = untraced_run(options->workload, &untraced);

	if (err || signals_caught())
		return err;
	writer_printf(&path, "%s/" RUN_NAME, directory, number);
	if (!writer_string(&path))
		return -ENOMEM;
	err = live_prepare_recording(options, debuginfo, &capture);
	if (err)
		return err;
	return record_run(capture, options, debuginfo, &untraced, path.data);
}

static int record_series(const struct record_options *options, struct debuginfo *debuginfo)
{
	const char *directory = options->output ?: RECORD_DEFAULT_DIRECTORY;
	int err = prepare_directory(directory);

	if (err)
		return err;
	err = warm_up(options);
	for (uint64_t number = 1; !err && number <= options->repeat; number++) {
		if (!signals_caught())
			err = record_numbered_run(&options->common, debuginfo, directory, number);
		if (!err && signals_caught())
			return log_fail(-EINTR, "interrupted in run %" PRIu64 " of %" PRIu64,
					number, options->repeat);
	}
	return err;
}

int record_command(struct record_options *options)
{
	static const struct trace_info no_facts;
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = NULL;
	struct capture *capture __cleanup(capture_release) = NULL;
	struct session_options *common = &options->common;
	int err;

	common->debuginfo.sources = true;
	common->debuginfo.hash_code = hash_instructions;
	/* Sites can be inferred later, wherever the debug info is. */
	common->debuginfo.required = common->debuginfo.vmlinux || common->inline_mode == INLINE_ON;
	err = debuginfo_new(&common->debuginfo, &debuginfo);
	if (err)
		return err;
	err = live_prepare_recording(common, debuginfo, &capture);
	if (err || !capture)
		return err;

	signals_catch();
	if (options->repeat) {
		/* That one only showed that tracing is possible, before any file is touched. */
		capture_free(take(capture));
		return record_series(options, debuginfo);
	}
	err = warm_up(options);
	if (err)
		return err;
	if (signals_caught())
		return log_fail(-EINTR, "interrupted before tracing began");
	return record_run(capture, common, debuginfo, &no_facts,
			  options->output ?: RECORD_DEFAULT_FILE);
}
