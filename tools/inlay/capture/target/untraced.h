/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a command without the tracer, to measure what tracing would distort. */
#ifndef INLAY_CAPTURE_TARGET_UNTRACED_H
#define INLAY_CAPTURE_TARGET_UNTRACED_H

#include "trace/info.h"

/*
 * Runs @argv to its end, and adds the untraced.* facts to @info. Counters that the machine
 * lacks are left out. It gets SIGTERM once signals_caught() is true. Reports its errors.
 */
int untraced_run(char **argv, struct trace_info *info);

#endif
