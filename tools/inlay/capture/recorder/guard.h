/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stands in for a recorder that is killed: restores tracefs, and ends the workload. It is a thread
 * of the recorder's parent, which may itself be held up for good, as by a pager.
 */
#ifndef INLAY_CAPTURE_RECORDER_GUARD_H
#define INLAY_CAPTURE_RECORDER_GUARD_H

#include "capture/recorder/recorder.h"

struct guard;

/* NULL without memory. Until it is started, free() frees it. */
struct guard *guard_new(const struct tracing *tracing, const struct recorder_status *status);
void guard_start(struct guard *guard, pid_t recorder);
/* Call it as soon as the run has started, while the workload's PID cannot be another's. */
void guard_watch_workload(struct guard *guard);
/* Waits for the recorder's end, and frees the guard. Fails, and reports, if it was killed. */
int guard_finish(struct guard *guard);

#endif
