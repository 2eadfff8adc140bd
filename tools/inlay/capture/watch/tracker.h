/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows the state of every task and CPU through the events, and adds intervals to a history. */
#ifndef INLAY_CAPTURE_WATCH_TRACKER_H
#define INLAY_CAPTURE_WATCH_TRACKER_H

#include "capture/watch/events.h"
#include "capture/watch/history.h"
#include "util/containers/idset.h"

struct tracker;

struct tracker_config {
	struct history *history;
	struct live_symbols *symbols;
	unsigned int nr_cpus;
	const struct idset *own_tids; /* inlay's threads; what they start is inlay's too */
	uint64_t start_ns; /* every event from this time on is recorded */
};

/* A task, as others may see it. It is valid until the next event. */
struct task_view {
	struct spike_task *task;
	uint64_t lost_to_inlay_ns; /* how long it has waited so far for a CPU that inlay had */
};

/* What @config points to must outlive the result. These return 0 or -ENOMEM. */
int tracker_new(const struct tracker_config *config, struct tracker **ret);
void tracker_free(struct tracker *tracker);
DEFINE_RELEASE(tracker_release, struct tracker *, tracker_free)

/* Events come in the order of time. */
int tracker_add(struct tracker *tracker, const struct watch_event *event);
/* @cpu tells the idle tasks apart. NULL if out of memory. */
const struct task_view *tracker_task(struct tracker *tracker, int32_t pid, unsigned int cpu);
/* Adds the intervals that overlap @spike, which ends at the present time, to @list. */
int tracker_select(struct tracker *tracker, const struct spike *spike, struct interval_list *list);

#endif
