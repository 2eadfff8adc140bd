/* SPDX-License-Identifier: GPL-2.0-only */
/* A seeded workload for a synthetic kernel: tasks that call, sleep, migrate, end and fork. */
#ifndef INLAY_TESTS_SYNTH_LOAD_H
#define INLAY_TESTS_SYNTH_LOAD_H

#include "support/synth.h"

#define SYNTH_MAX_DEPTH 8

struct synth_call {
	uint64_t time;
	unsigned int cpu;
	int32_t pid;
	const char *comm;
	int depth;
	const unsigned int *funcs; /* the stack, from the top-level call to this one at "depth" */
	uint64_t retaddr;
};

struct synth_load {
	uint64_t seed;
	uint64_t nr_calls;
	unsigned int lifetime; /* a task ends after about so many calls; 0 for never */
	unsigned int
		nr_pids; /* the pids of ended tasks come round again after so many; 0 for never */
	unsigned int loss_interval; /* about one call in so many starts a loss; 0 for none */

	/* Hears of each entry that is recorded. May be NULL. */
	void (*observe)(const struct synth_call *call, void *context);
	void *context;

	/* Results. */
	uint64_t nr_records, nr_lost; /* entries and exits */
	uint64_t total_ns; /* of the exits that are recorded */
	uint64_t nr_ended;
};

void synth_run(struct synth *synth, struct synth_load *load);

#endif
