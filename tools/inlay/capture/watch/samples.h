/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples every CPU into buffers that overwrite themselves, and reads them only for a spike. */
#ifndef INLAY_CAPTURE_WATCH_SAMPLES_H
#define INLAY_CAPTURE_WATCH_SAMPLES_H

#include "capture/watch/config.h"
#include "capture/watch/tracker.h"
#include "util/containers/arena.h"

struct watch_samples;

/* If the machine cannot sample, warns, and sets *@ret to NULL. Returns 0 or -ENOMEM. */
int watch_samples_start(const struct slow_limit *above, const struct idset *cpus,
			struct live_symbols *symbols, struct watch_samples **ret);
void watch_samples_free(struct watch_samples *samples);
DEFINE_RELEASE(watch_samples_release, struct watch_samples *, watch_samples_free)

/* Varies the period, so that it does not beat with the workload. */
int watch_samples_keep_up(struct watch_samples *samples);
/*
 * Adds the samples of those tasks that run in @list, and says in @spike how they were taken. Their
 * stacks go into @arena.
 */
int watch_samples_select(struct watch_samples *samples, struct spike *spike,
			 struct interval_list *list, struct arena *arena);

#endif
