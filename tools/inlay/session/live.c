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

static int prepare(const struct settings *settings, const struct selection *selection,
		   struct debuginfo *debuginfo, bool recording, struct capture **ret)
{
	struct capture *capture __cleanup(capture_release) = NULL;
	const struct capture_config config = {
		.selection = selection,
		.workload = settings->arguments.workload,
		.keep_stdout = recording,
		.call_sites = settings->call_sites,
		.add_retaddr = settings->graph_opts & GRAPH_OPT_RETADDR,
		.args = settings->graph_opts & GRAPH_OPT_ARGS,
		.no_sleep_time = settings->graph_opts & GRAPH_OPT_NOSLEEP_TIME,
		.no_irqs = settings->graph_opts & GRAPH_OPT_NOIRQS,
		.calibrate = recording || settings->overhead == OVERHEAD_SUBTRACT,
		.buffer_size = settings->buffer_size,
		.max_size = settings->max_size,
		.duration_ns = min(settings->duration * NSEC_PER_SEC, (double)INT64_MAX),
		.force = settings->force,
		.debuginfo = settings->inline_mode != INLINE_OFF || selection->graph.count ?
				     debuginfo :
				     NULL,
		.debuginfod = settings->debuginfo.debuginfod,
	};
	int err;

	*ret = NULL;
	if (settings->list_functions)
		return list_functions(&config, settings->list_functions);
	err = capture_new(&config, &capture);
	if (err || settings->dry_run)
		return err ?: capture_dry_run(capture);
	*ret = take(capture);
	return 0;
}

int live_prepare_recording(const struct settings *settings, struct debuginfo *debuginfo,
			   struct capture **ret)
{
	return prepare(settings, &settings->selection, debuginfo, true, ret);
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

int live_open(const struct settings *settings, const struct selection *selection,
	      struct debuginfo *debuginfo, const struct source_config *config, struct source **ret)
{
	struct live *live = calloc(1, sizeof(*live));
	int err;

	if (!live)
		return -ENOMEM;
	*ret = NULL;
	err = prepare(settings, selection, debuginfo, false, &live->capture);
	if (!err && live->capture)
		err = follow(live, config, ret);
	if (!*ret)
		live_close(live);
	return err;
}
