/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorts a task's time within some windows into the shares that become its parts. */
#ifndef INLAY_ANALYSIS_WAITS_DIVISION_H
#define INLAY_ANALYSIS_WAITS_DIVISION_H

#include "analysis/waits/timeline.h"

struct share {
	enum part_state state;
	uint64_t ns, count;
	struct stretches stretches; /* empty for PART_UNKNOWN */
	const struct interval *typical; /* of the longest stretch; NULL for PART_UNKNOWN */
	uint64_t longest_ns;
	uint64_t after_wakeup_ns; /* of PART_PREEMPTED */
	const struct resolved_stack **samples;
	size_t nr_samples, capacity;

	/* With the sleeps that differ only in their waker, and how many shares those are. */
	uint64_t shared_ns;
	size_t nr_peers;
};

/* A zeroed division is empty. */
struct division {
	struct share **shares; /* the longest first; they add up to the windows */
	size_t count, capacity;
	struct map by_key;
	struct arena arena;
};

/* Returns 0 or -ENOMEM. Clear @division after a failure too. */
int division_make(struct division *division, const struct task_timeline *timeline,
		  const struct stretches *windows);
/* Usable as a guard. */
void division_clear(struct division *division);

#endif
