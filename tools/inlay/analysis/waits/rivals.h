/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the tasks that ran while another waited for their CPU, or spun on a lock. */
#ifndef INLAY_ANALYSIS_WAITS_RIVALS_H
#define INLAY_ANALYSIS_WAITS_RIVALS_H

#include "analysis/waits/timeline.h"

struct rival {
	const struct spike_task *task;
	uint64_t ns;
};

/* The longest first. A zeroed list is empty. */
struct rivals {
	struct rival *items;
	size_t count, capacity;
	uint64_t total_ns;
};

/* Usable as a guard. */
void rivals_clear(struct rivals *rivals);
/* Those that had the CPUs of the runnable intervals in @waits. Returns 0 or -ENOMEM. */
int rivals_for_cpu(struct timelines *timelines, const struct stretches *waits, struct rivals *ret);
/*
 * A lock is spun on only while its holder runs in the kernel. Finds the tasks that did so during
 * @spins, but for those that spun on @lock themselves. Fails as stack_resolve() does.
 */
int rivals_for_lock(struct timelines *timelines, const struct stretches *spins, uint64_t lock,
		    struct rivals *ret);

#endif
