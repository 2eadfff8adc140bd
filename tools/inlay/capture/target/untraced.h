/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a command without the tracer, to measure what tracing would distort. */
#ifndef INLAY_CAPTURE_TARGET_UNTRACED_H
#define INLAY_CAPTURE_TARGET_UNTRACED_H

#include "capture/target/workload.h"
#include "trace/info.h"

/*
 * Runs @argv to its end, and adds the untraced.* facts to @info. Counters that the machine
 * lacks are left out. It gets SIGTERM once signals_caught() is true. Reports its errors.
 */
int untraced_run(char **argv, struct trace_info *info);

/* The same in steps, for a caller that runs the workload itself. */
struct untraced_meter;

/* Starts the clock: call it just before workload_run(). Returns 0 or -ENOMEM. */
int untraced_meter_new(struct workload *workload, struct untraced_meter **ret);
/* Accepts NULL. */
void untraced_meter_free(struct untraced_meter *meter);
/* For a caller that has more to do between the workload's end and untraced_meter_finish(). */
void untraced_meter_stop_clock(struct untraced_meter *meter);
/* Adds the facts after workload_wait(), and returns what that does. */
int untraced_meter_finish(struct untraced_meter *meter, struct trace_info *info);

#endif
