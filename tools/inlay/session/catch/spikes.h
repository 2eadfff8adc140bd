/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the spikes of a watch, and explains each. */
#ifndef INLAY_SESSION_CATCH_SPIKES_H
#define INLAY_SESSION_CATCH_SPIKES_H

#include "analysis/waits/explanation.h"
#include "input/source.h"

struct spike_sink {
	/* Returns 0, or a negative errno that stops the run. */
	int (*add)(struct spike_sink *sink, const struct explained_spike *explanation);
	/* If set, all that an explanation points to is put here. Else it lasts only for add(). */
	struct arena *keep;
};

/* Whether it was made by inlay catch. It may still have no spike. */
bool source_is_watch(const struct source *source);
/* Once for each source, which is of a watch. @symbols may be NULL. Reports its errors. */
int spikes_run(struct source *source, struct symbols *symbols, struct spike_sink *sink);
/* After spikes_run(). False if the watch was cut off before it could count. */
bool spikes_get_totals(const struct source *source, struct watch_totals *ret);

#endif
