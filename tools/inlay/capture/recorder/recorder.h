/* SPDX-License-Identifier: GPL-2.0-only */
/* The process that sets tracefs up, fills the stream, and restores tracefs. */
#ifndef INLAY_CAPTURE_RECORDER_RECORDER_H
#define INLAY_CAPTURE_RECORDER_RECORDER_H

#include <stdatomic.h>

#include "capture/target/target.h"
#include "capture/tracefs/filters.h"

/* What was checked and worked out before anything is changed. */
struct plan {
	struct capture_config config;
	struct tracing *tracing;
	struct target target;
	struct filters filters;
	char *program; /* the workload's file */
};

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
/* Prints what recorder_run() would write to tracefs, less the calibration. Reports its errors. */
int recorder_dry_run(struct plan *plan);

#endif
