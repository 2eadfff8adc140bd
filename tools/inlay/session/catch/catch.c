// SPDX-License-Identifier: GPL-2.0-only
#include "session/catch/catch.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "input/binary/binary.h"
#include "session/catch/printer.h"
#include "session/live.h"
#include "session/record/run.h"
#include "session/session.h"
#include "util/io/file.h"
#include "util/log.h"

/* A task that shares its CPU with the explaining of a spike then loses a tenth, and not half. */
#define EXPLAINING_NICE 10

static int explain_file(struct catch_options *options)
{
	struct session session __cleanup(session_close) = {};
	int err = session_open(&session, &options->common, NEEDS_SOURCES | NEEDS_SPIKES);

	if (err)
		return err;
	return print_spikes(options, session.source, session.symbols);
}

static int await_recorder(void *capture, int timeout_ms, uint64_t *size)
{
	return capture_wait(capture, timeout_ms, size);
}

/* Prints the spikes that @capture, which has started, writes to @fd. */
static int follow(const struct catch_options *options, struct debuginfo *debuginfo,
		  struct capture *capture, int fd)
{
	const struct part_feed feed = { await_recorder, NULL, capture, !options->output };
	struct source *source __cleanup(source_release) = NULL;
	struct symbols *symbols __cleanup(symbols_release) = NULL;
	int err = binary_follow(fd, "the watch", &feed, &(struct source_config){}, &source);

	if (!err && options->common.inline_mode != INLINE_OFF)
		err = symbols_open(debuginfo, &source->info, &symbols);
	if (err)
		return err;
	if (!options->common.workload)
		log_note("watching; Ctrl-C ends it");
	setpriority(PRIO_PROCESS, 0, max(getpriority(PRIO_PROCESS, 0), EXPLAINING_NICE));
	err = print_spikes(options, source, symbols);
	if (!err)
		capture_explain(capture);
	return err;
}

/* The disk may be what is slow. */
static int watch_in_memory(const struct catch_options *options, struct debuginfo *debuginfo,
			   struct capture *capture)
{
	int fd __cleanup(fd_release) = memfd_create("inlay-spikes", MFD_CLOEXEC);
	int err;

	if (fd < 0)
		return log_errno("cannot start the watch");
	err = capture_start(capture, fd, "the spikes in memory");
	return err ? err : follow(options, debuginfo, capture, fd);
}

static int watch_into_file(const struct catch_options *options, struct debuginfo *debuginfo,
			   struct capture *capture)
{
	struct record_file file __cleanup(record_file_close) = {};
	int err = record_file_open(&file, options->output);

	if (err)
		return err;
	err = capture_start(capture, file.part_fd, file.part_path);
	if (err) {
		record_file_remove(&file);
		return err;
	}
	err = follow(options, debuginfo, capture, file.part_fd);
	if (err)
		return log_fail(err, "what was caught until then is in %s", file.part_path);
	err = record_keep(&file, &options->common, debuginfo);
	return !err && capture_result(capture)->end == CAPTURE_DISK_FULL ? -ENOSPC : err;
}

static int watch_live(struct catch_options *options)
{
	struct session_options *common = &options->common;
	const struct watch_config watch = { options->above, options->count,
					    &common->selection.comms, &common->selection.cpus,
					    options->output };
	struct selection selection = common->selection;
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = NULL;
	struct capture *capture __cleanup(capture_release) = NULL;
	int err;

	/* A call may end on any CPU, and its culprit may run on any. */
	selection.all_tasks |= selection.cpus.size > 0;
	selection.cpus = (struct idset){};
	common->debuginfo.sources = true;
	err = debuginfo_new(&common->debuginfo, &debuginfo);
	if (!err)
		err = live_prepare_watch(common, &selection, &watch, debuginfo, &capture);
	if (err || !capture)
		return err;
	if (options->output)
		return watch_into_file(options, debuginfo, capture);
	return watch_in_memory(options, debuginfo, capture);
}

int catch_command(struct catch_options *options)
{
	return options->common.inputs.count ? explain_file(options) : watch_live(options);
}
