/* SPDX-License-Identifier: GPL-2.0-only */
/* One recording, from the start of tracing to its summary line. */
#ifndef INLAY_SESSION_RECORD_RUN_H
#define INLAY_SESSION_RECORD_RUN_H

#include "capture/capture.h"
#include "capture/sampled_run.h"
#include "session/options.h"
#include "session/record/file.h"

/* What was measured without the tracer, just before a traced run. */
struct untraced_result {
	struct trace_info info; /* has only facts */
	int samples_fd; /* a finished stream, or -1 */
};

/*
 * Runs @capture, which has not started, into the trace.dat @path, with @untraced and with what
 * @debuginfo knows of its calls. Whatever fails, what was recorded is kept. Reports its errors.
 */
int record_run(struct capture *capture, const struct session_options *options,
	       struct debuginfo *debuginfo, const struct untraced_result *untraced,
	       const char *path);
/* The same for a run that is only sampled. */
int record_sampled_run(struct sampled_run *run, const struct session_options *options,
		       struct debuginfo *debuginfo, const char *path);
/* Makes the trace.dat of a stream that has its end, with debug info, and gives no summary. */
int record_keep(struct record_file *file, const struct session_options *options,
		struct debuginfo *debuginfo);

#endif
