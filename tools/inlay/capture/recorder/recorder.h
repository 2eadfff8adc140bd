/* SPDX-License-Identifier: GPL-2.0-only */
/* The process that sets tracefs up, fills the stream, and restores tracefs. */
#ifndef INLAY_CAPTURE_RECORDER_RECORDER_H
#define INLAY_CAPTURE_RECORDER_RECORDER_H

#include <stdatomic.h>

#include "capture/recorder/graph_tracer.h"

/* In memory that the recorder shares with its parent. */
struct recorder_status {
	_Atomic uint64_t size; /* of the stream */
	_Atomic pid_t workload; /* 0 if there is none */
	atomic_bool started, finished;
	/* Valid once it has finished. */
	int err; /* already reported, unless it is -ENOMEM */
	struct capture_result result;
};

/*
 * All the work of a forked child, which is to exit afterwards. It sends a byte to @socket whenever
 * @status changes, and stops when it can read from it: a byte, or the end because the parent died.
 */
void recorder_run(struct plan *plan, int fd, const char *name, int socket,
		  struct recorder_status *status);

#endif
