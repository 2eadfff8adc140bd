/* SPDX-License-Identifier: GPL-2.0-only */
/* The names that the sampled tasks have at the moment. A zeroed table is empty. */
#ifndef INLAY_CAPTURE_COUNTERS_COMMS_H
#define INLAY_CAPTURE_COUNTERS_COMMS_H

#include "util/containers/map.h"

/* A task goes on running after the kernel has told of its exit. It is kept for so many more. */
#define NR_KEPT_EXITS 4096

struct comms {
	struct map by_pid;
	int32_t exited[NR_KEPT_EXITS];
	uint64_t nr_exits;
};

/* Interned. Asks /proc of a task that it does not know. NULL if out of memory. */
const char *comms_get(struct comms *comms, int32_t pid);
/* Returns 0 or -ENOMEM. */
int comms_set(struct comms *comms, int32_t pid, const char *comm);
void comms_exit(struct comms *comms, int32_t pid);
void comms_clear(struct comms *comms);

#endif
