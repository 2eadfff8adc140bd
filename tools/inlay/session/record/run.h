/* SPDX-License-Identifier: GPL-2.0-only */
/* One recording, from the start of tracing to its summary line. */
#ifndef INLAY_SESSION_RECORD_RUN_H
#define INLAY_SESSION_RECORD_RUN_H

#include "capture/capture.h"
#include "session/options.h"

/*
 * Runs @capture, which has not started, into the trace.dat @path, with the facts of @extra and with
 * what @debuginfo knows of its calls. Whatever fails, what was recorded is kept. Reports its errors.
 */
int record_run(struct capture *capture, const struct session_options *options,
	       struct debuginfo *debuginfo, const struct trace_info *extra, const char *path);

#endif
