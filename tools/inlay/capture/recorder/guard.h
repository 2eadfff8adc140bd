/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stands in for a recorder that is killed: restores tracefs, and ends the workload. It is a thread
 * of the recorder's parent, which may itself be held up for good, as by a pager.
 */
#ifndef INLAY_CAPTURE_RECORDER_GUARD_H
#define INLAY_CAPTURE_RECORDER_GUARD_H

#include <pthread.h>

#include "capture/recorder/recorder.h"

struct guard {
	pid_t recorder; /* 0 before the start and after the finish */
	struct tracing *tracing;
	const struct recorder_status *status;
	atomic_int workload_fd;
	pthread_t thread;
	bool has_thread;
	struct writer messages; /* held back, as they may have to wait for their reader */
	int wait_status;
};

void guard_start(struct guard *guard, pid_t recorder, struct tracing *tracing,
		 const struct recorder_status *status);
/* Call it as soon as the run has started, while the workload's PID cannot be another's. */
void guard_watch_workload(struct guard *guard);
/* Waits for the recorder's end. Fails, and reports, if it was killed. */
int guard_finish(struct guard *guard);

#endif
