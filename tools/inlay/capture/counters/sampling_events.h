/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The perf events of one sampled run, and a ring for each CPU. Errors are reported here.
 *
 * A counter with a fixed period falls into step with a workload that repeats itself, and then keeps
 * hitting, or missing, the same code. The kernel has no random periods. So time is sampled by
 * several events whose periods are drawn at random, and they take turns for random stretches.
 */
#ifndef INLAY_CAPTURE_COUNTERS_SAMPLING_EVENTS_H
#define INLAY_CAPTURE_COUNTERS_SAMPLING_EVENTS_H

#include "capture/counters/counter_plan.h"
#include "capture/counters/ring.h"

struct sampling_events_config {
	const struct counter_plan *plan; /* must outlive the events */
	const struct idset *tids; /* the tasks to follow, if the plan is per_task */
	uint64_t buffer_size; /* bytes for each CPU; 0 to choose */
	bool overwrite; /* as for ring_map() */
};

struct sampling_events;

/* From here on the rings get the records of forks, names and exits, unless they overwrite. */
int sampling_events_open(const struct sampling_events_config *config, struct sampling_events **ret);
/* Accepts NULL. */
void sampling_events_close(struct sampling_events *events);

/* The ring of one of the plan's CPUs. */
struct perf_ring *sampling_events_ring(struct sampling_events *events, unsigned int cpu);
/* The place among the plan's counters of the event with the kernel's @id, or -1. */
int sampling_events_counter(const struct sampling_events *events, uint64_t id);

void sampling_events_start(struct sampling_events *events);
/* Lets the next event sample time, if that is due. Returns when it is due again: clock_now_ns(). */
uint64_t sampling_events_rotate(struct sampling_events *events);
/* Sets the scales of the counters in @sampling. Returns what the first counter has counted. */
struct counter_reading sampling_events_stop(struct sampling_events *events,
					    struct sampling *sampling);

#endif
