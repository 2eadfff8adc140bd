// SPDX-License-Identifier: GPL-2.0-only
#include "session/live.h"

#include "input/binary/binary.h"
#include "util/clock.h"
#include "util/io/file.h"

struct live {
	struct capture *capture;
	bool explained;
};

static int list_functions(const struct capture_config *config, const char *pattern)
{
	struct writer out __cleanup(writer_clear) = {};

	writer_init(&out, STDOUT_FILENO, "standard output");
	return capture_list_functions(config, pattern, &out) ?: writer_flush(&out);
}

static int prepare(const struct session_options *options, const struct selection *selection,
		   struct debuginfo *debuginfo, bool recording, struct capture **ret)
{
	struct capture *capture __cleanup(capture_release) = NULL;
	const struct capture_config config = {
		.selection = selection,
		.workload = options->workload,
		.keep_stdout = recording,
		.call_sites = options->call_sites,
		.add_retaddr = options->graph_opts & GRAPH_OPT_RETADDR,
		.args = options->graph_opts & GRAPH_OPT_ARGS,
		.no_sleep_time = options->graph_opts & GRAPH_OPT_NOSLEEP_TIME,
		.no_irqs = options->graph_opts & GRAPH_OPT_NOIRQS,
		.calibrate = recording || options->overhead == OVERHEAD_SUBTRACT,
		.buffer_size = options->buffer_size,
		.max_size = options->max_size,
		.duration_ns = min(options->duration * NSEC_PER_SEC, (double)INT64_MAX),
		.force = options->force,
		.debuginfo = options->inline_mode != INLINE_OFF || selection->graph.count ?
				     debuginfo :
				     NULL,
		.debuginfod = options->debuginfo.debuginfod,
	};
	int err;

	*ret = NULL;
	if (options->list_functions)
		return list_functions(&config, options->list_functions);
	err = capture_new(&config, &capture);
	if (err || options->dry_run)
		return err ?: capture_dry_run(capture);
	*ret = take(capture);
	return 0;
}

int live_prepare_recording(const struct session_options *options, struct debuginfo *debuginfo,
			   struct capture **ret)
{
	return prepare(options, &options->selection, debuginfo, true, ret);
}

static int live_wait(void *context, int timeout_ms, uint64_t *size)
{
	struct live *live = context;
	int state = capture_wait(live->capture, timeout_ms, size);

	if (state > 0 && !live->explained) {
		capture_explain(live->capture);
		live->explained = true;
	}
	return state;
}

static void live_close(void *context)
{
	struct live *live = context;

	capture_free(live->capture);
	free(live);
}

static int follow(struct live *live, const struct source_config *config, struct source **ret)
{
	const struct part_feed feed = { live_wait, live_close, live, .discard = true };
	int fd __cleanup(fd_release) = file_open_temporary();

	if (fd < 0)
		return fd;
	return capture_start(live->capture, fd, "the temporary file of the trace") ?:
		       binary_follow(fd, "the live trace", &feed, config, ret);
}

int live_open(const struct session_options *options, const struct selection *selection,
	      struct debuginfo *debuginfo, const struct source_config *config, struct source **ret)
{
	struct live *live = calloc(1, sizeof(*live));
	int err;

	if (!live)
		return -ENOMEM;
	*ret = NULL;
	err = prepare(options, selection, debuginfo, false, &live->capture);
	if (!err && live->capture)
		err = follow(live, config, ret);
	if (!*ret)
		live_close(live);
	return err;
}
