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
#include "util/io/file.h"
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

/* What a command has opened for all of its runs. */
struct instruments {
	struct debuginfo *debuginfo;
	struct capture *capture; /* for a single traced run */
	struct sampled_run *sampler; /* NULL if nothing is sampled */
};

static void instruments_clear(struct instruments *instruments)
{
	sampled_run_free(instruments->sampler);
	capture_free(instruments->capture);
	debuginfo_free(instruments->debuginfo);
}

static void untraced_result_clear(struct untraced_result *untraced)
{
	trace_info_clear(&untraced->info);
	fd_release(&untraced->samples_fd);
}

static int run_untraced(const struct session_options *options, struct sampled_run *sampler,
			struct untraced_result *untraced)
{
	struct capture_result result;

	if (!sampler)
		return untraced_run(options->workload, &untraced->info);
	untraced->samples_fd = file_open_temporary();
	if (untraced->samples_fd < 0)
		return untraced->samples_fd;
	return sampled_run_record(sampler, untraced->samples_fd,
				  "the temporary file of the samples", &untraced->info, &result);
}

static int record_numbered_run(const struct session_options *options,
			       const struct instruments *instruments, const char *directory,
			       uint64_t number)
{
	struct untraced_result untraced __cleanup(untraced_result_clear) = { .samples_fd = -1 };
	struct capture *capture __cleanup(capture_release) = NULL;
	struct writer path __cleanup(writer_clear) = {};
	struct debuginfo *debuginfo = instruments->debuginfo;
	int err;

	writer_printf(&path, "%s/" RUN_NAME, directory, number);
	if (!writer_string(&path))
		return -ENOMEM;
	if (options->sample)
		return record_sampled_run(instruments->sampler, options, debuginfo, path.data);
	err = run_untraced(options, instruments->sampler, &untraced);
	if (err || signals_caught())
		return err;
	err = live_prepare_recording(options, debuginfo, &capture);
	if (err)
		return err;
	return record_run(capture, options, debuginfo, &untraced, path.data);
}

static int record_series(const struct record_options *options,
			 const struct instruments *instruments)
{
	const char *directory = options->output ?: RECORD_DEFAULT_DIRECTORY;
	int err = prepare_directory(directory);

	if (err)
		return err;
	err = warm_up(options);
	for (uint64_t number = 1; !err && number <= options->repeat; number++) {
		if (!signals_caught())
			err = record_numbered_run(&options->common, instruments, directory, number);
		if (!err && signals_caught())
			return log_fail(-EINTR, "interrupted in run %" PRIu64 " of %" PRIu64,
					number, options->repeat);
	}
	return err;
}

/* Unless counters were named, a series is worth having without samples too. */
static int prepare_untraced_sampling(const struct session_options *options,
				     struct instruments *instruments)
{
	enum log_level level = options->counters.count ? LOG_ERROR : LOG_SILENT;
	int err;

	level = log_set_level(level);
	err = live_prepare_sampling(options, instruments->debuginfo, true, &instruments->sampler);
	log_set_level(level);
	if (!err || err == -ENOMEM || options->counters.count)
		return err;
	log_warning("the untraced runs cannot be sampled, so all times will be the tracer's\n"
		    "inlay record --sample says why");
	return 0;
}

/* Shows that all is possible, before any file is touched. */
static int prepare(const struct record_options *options, struct instruments *instruments)
{
	const struct session_options *common = &options->common;
	int err = debuginfo_new(&common->debuginfo, &instruments->debuginfo);

	if (err)
		return err;
	if (common->sample)
		return live_prepare_sampling(common, instruments->debuginfo, true,
					     &instruments->sampler);
	err = live_prepare_recording(common, instruments->debuginfo, &instruments->capture);
	if (err || !instruments->capture || !options->repeat || common->no_sample)
		return err;
	return prepare_untraced_sampling(common, instruments);
}

int record_command(struct record_options *options)
{
	struct instruments instruments __cleanup(instruments_clear) = {};
	const char *path = options->output ?: RECORD_DEFAULT_FILE;
	struct session_options *common = &options->common;
	int err;

	common->debuginfo.sources = true;
	common->debuginfo.hash_code = hash_instructions;
	/* Sites can be inferred later, wherever the debug info is. */
	common->debuginfo.required = common->debuginfo.vmlinux || common->inline_mode == INLINE_ON;
	err = prepare(options, &instruments);
	if (err || !(instruments.capture || instruments.sampler))
		return err;

	signals_catch();
	if (options->repeat) {
		capture_free(take(instruments.capture));
		return record_series(options, &instruments);
	}
	err = warm_up(options);
	if (err)
		return err;
	if (signals_caught())
		return log_fail(-EINTR, "interrupted before tracing began");
	if (common->sample)
		return record_sampled_run(instruments.sampler, common, instruments.debuginfo, path);
	return record_run(instruments.capture, common, instruments.debuginfo,
			  &(struct untraced_result){ .samples_fd = -1 }, path);
}
