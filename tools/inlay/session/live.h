/* SPDX-License-Identifier: GPL-2.0-only */
/* Live tracing for the sessions and for record: from the options to a running capture. */
#ifndef INLAY_SESSION_LIVE_H
#define INLAY_SESSION_LIVE_H

#include "capture/capture.h"
#include "capture/sampled_run.h"
#include "session/options.h"
#include "input/source.h"

/*
 * Starts tracing @selection with @options, and returns the trace as a stream. Freeing the source
 * ends the capture and restores tracefs. With -F or --dry-run, does that instead and sets *@ret to
 * NULL. @debuginfo serves to find the hosts of inlined functions that -G or -F names.
 *
 * The kernel applies the task and CPU selection, -D, -T and -N. It may let through more than -G, -g
 * and depth= ask for, and never applies thresh=: the graph narrows those down.
 */
int live_open(const struct session_options *options, const struct selection *selection,
	      struct debuginfo *debuginfo, const struct source_config *config, struct source **ret);

/*
 * The same for record, which then calls capture_start() with its own file. The workload keeps its
 * standard output, and the tracer's cost is always measured.
 */
int live_prepare_recording(const struct session_options *options, struct debuginfo *debuginfo,
			   struct capture **ret);

/* The same for catch, whose stream gets only what @watch picks of the calls of @selection. */
int live_prepare_watch(const struct session_options *options, const struct selection *selection,
		       const struct watch_config *watch, struct debuginfo *debuginfo,
		       struct capture **ret);

/*
 * Samples until the run ends, and returns the samples as a file. The kernel applies the task and CPU
 * selection and -D.
 */
int live_sample(const struct session_options *options, struct debuginfo *debuginfo,
		const struct source_config *config, struct source **ret);
/* The same for record, which then calls sampled_run_record() with its own file. */
int live_prepare_sampling(const struct session_options *options, struct debuginfo *debuginfo,
			  bool recording, struct sampled_run **ret);

/* inlay reset: undoes what killed runs have left in tracefs, and says what it found. */
int live_reset(void);

#endif
