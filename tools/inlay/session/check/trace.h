/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay check FILE: what a trace holds, what it lacks, and how well debug info fits it. */
#ifndef INLAY_SESSION_CHECK_TRACE_H
#define INLAY_SESSION_CHECK_TRACE_H

#include "session/options.h"

/* Returns 0, or a negative errno if the trace or the debug info that was asked for is unusable. */
int check_trace(struct session_options *options, const char *path);

#endif
