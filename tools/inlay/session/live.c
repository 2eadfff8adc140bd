// SPDX-License-Identifier: GPL-2.0-only
#include "session/live.h"

#include "capture/journal/recovery.h"
#include "input/binary/binary.h"
#include "util/clock.h"
#include "util/io/file.h"
#include "util/log.h"
#include "util/text/units.h"

static int list_functions(const struct capture_config *config, const char *pattern)
{
	struct writer out __cleanup(writer_clear) = {};
	int err;

	writer_init(&out, STDOUT_FILENO, "standard output");
	err = capture_list_functions(config, pattern, &out);
	if (err)
		return err;
	return writer_flush(&out);
}

static struct capture_config configure(const struct session_options *options,
				       const struct selection *selection,
				       struct debuginfo *debuginfo, bool recording)
{
	return (struct capture_config){
		.selection = selection,
		.workload = options->workload,
		.keep_stdout = recording,
		.call_sites = options->call_sites,
		.add_retaddr = options->graph_opts & GRAPH_OPT_RETADDR,
		.args = options->graph_opts & GRAPH_OPT_ARGS ||
			where_uses(selection->where, WHERE_ARGUMENT),
		.no_sleep_time = options->graph_opts & GRAPH_OPT_NOSLEEP_TIME,
		.no_irqs = options->graph_opts & GRAPH_OPT_NOIRQS,
		.calibrate = recording || options->overhead == OVERHEAD_SUBTRACT,
		.counters = &options->counters,
		.sample_hz = options->sample_hz,
		.buffer_size = options->buffer_size,
		.max_size = options->max_size,
		.duration_ns = min(options->duration * NSEC_PER_SEC, (double)INT64_MAX),
		.force = options->force,
		.debuginfo = options->inline_mode != INLINE_OFF || selection->graph.count ?
				     debuginfo :
				     NULL,
		.debuginfod = options->debuginfo.debuginfod,
	};
}

static int prepare(const struct session_options *options, struct capture_config config,
		   struct capture **ret)
{
	struct capture *capture __cleanup(capture_release) = NULL;
	int err;

	*ret = NULL;
	if (options->list_functions)
		return list_functions(&config, options->list_functions);
	err = capture_new(&config, &capture);
	if (err)
		return err;
	if (options->dry_run)
		return capture_dry_run(capture);
	*ret = take(capture);
	return 0;
}

int live_prepare_recording(const struct session_options *options, struct debuginfo *debuginfo,
			   struct capture **ret)
{
	return prepare(options, configure(options, &options->selection, debuginfo, true), ret);
}

int live_prepare_watch(const struct session_options *options, const struct selection *selection,
		       const struct watch_config *watch, struct debuginfo *debuginfo,
		       struct capture **ret)
{
	struct capture_config config = configure(options, selection, debuginfo, false);

	config.watch = watch;
	/* Its frames come from stacks, so the kernel need record no call sites. */
	config.call_sites = CALL_SITES_INFER;
	return prepare(options, config, ret);
}

static int live_wait(void *capture, int timeout_ms, uint64_t *size)
{
	int state = capture_wait(capture, timeout_ms, size);

	if (state > 0)
		capture_explain(capture);
	return state;
}

static void live_close(void *capture)
{
	capture_free(capture);
}

int live_open(const struct session_options *options, const struct selection *selection,
	      struct debuginfo *debuginfo, const struct source_config *config, struct source **ret)
{
	struct capture *capture __cleanup(capture_release) = NULL;
	int fd __cleanup(fd_release) = -1;
	int err = prepare(options, configure(options, selection, debuginfo, false), &capture);
	const struct part_feed feed = { live_wait, live_close, capture, .discard = true };

	*ret = NULL;
	if (err || !capture)
		return err;
	fd = file_open_temporary();
	if (fd < 0)
		return fd;
	err = capture_start(capture, fd, "the temporary file of the trace");
	if (err)
		return err;
	err = binary_follow(fd, "the live trace", &feed, config, ret);
	if (!err)
		capture = NULL;
	return err;
}

int live_prepare_sampling(const struct session_options *options, struct debuginfo *debuginfo,
			  bool recording, struct sampled_run **ret)
{
	const struct capture_config config = configure(options, &options->selection, debuginfo,
						       recording);

	return sampled_run_new(&config, ret);
}

int live_sample(const struct session_options *options, struct debuginfo *debuginfo,
		const struct source_config *config, struct source **ret)
{
	struct sampled_run *run __cleanup(sampled_run_release) = NULL;
	int fd __cleanup(fd_release) = -1;
	struct capture_result result;
	int err = live_prepare_sampling(options, debuginfo, false, &run);

	if (err)
		return err;
	fd = file_open_temporary();
	if (fd < 0)
		return fd;
	err = sampled_run_record(run, fd, "the temporary file of the samples", NULL, &result);
	if (err)
		return err;
	return binary_open(fd, "the sampled run", config, ret);
}

int live_reset(void)
{
	struct tracing *tracing __cleanup(tracing_release) = NULL;
	struct recovery recovery __cleanup(recovery_clear) = {};
	int err = tracing_open(&tracing);

	if (err)
		return err;
	err = recovery_run(tracing, &recovery);
	if (err)
		return err;
	if (!recovery.nr_dead)
		log_note("nothing to undo");
	if (recovery.nr_living)
		log_note("left alone: %zu run%s that %s still tracing", recovery.nr_living,
			 plural(recovery.nr_living), recovery.nr_living == 1 ? "is" : "are");
	return 0;
}
