/* SPDX-License-Identifier: GPL-2.0-only */
/* A perf event that is bound to one CPU, whatever kind of core that is. Nothing here reports. */
#ifndef INLAY_CAPTURE_COUNTERS_CPU_EVENT_H
#define INLAY_CAPTURE_COUNTERS_CPU_EVENT_H

#include <sys/types.h>

#include "capture/counters/counter_types.h"
#include "capture/counters/pmus.h"

/* As a pid: whichever task is on the CPU. */
#define ANY_TASK (-1)

/* Opens @counter with the rest of @attr. Returns a file descriptor or a negative errno. */
int cpu_event_open(const struct pmus *pmus, const struct counter_type *counter,
		   struct perf_event_attr attr, pid_t pid, unsigned int cpu, unsigned long flags);

/* These include the copies of the event that tasks have inherited. */
struct counter_reading {
	uint64_t count, running_ns;
};

/* Zero if it cannot be read. */
struct counter_reading cpu_event_read(int fd);

#endif
