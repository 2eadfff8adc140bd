/* SPDX-License-Identifier: GPL-2.0-only */
/* The system call, alone in its file so that a test can link another in its place. */
#ifndef INLAY_CAPTURE_COUNTERS_PERF_EVENT_H
#define INLAY_CAPTURE_COUNTERS_PERF_EVENT_H

#include <linux/perf_event.h>
#include <sys/types.h>

/* A @cpu of -1 is any. Returns an fd that closes on exec, or a negative errno. */
int perf_event_open(struct perf_event_attr *attr, pid_t pid, int cpu, unsigned long flags);

#endif
