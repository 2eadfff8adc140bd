/* SPDX-License-Identifier: GPL-2.0-only */
/* Groups spikes by what their conclusions say, without the times and the pids. */
#ifndef INLAY_ANALYSIS_WAITS_CAUSES_H
#define INLAY_ANALYSIS_WAITS_CAUSES_H

#include "analysis/waits/explanation.h"
#include "util/containers/map.h"

/* What a task was doing. The strings are interned, and any may be NULL. */
struct activity {
	enum part_state state;
	bool spins;
	const char *place; /* a function */
	struct position position; /* of a wait; a running task is on many lines */
};

/* The end of a chain: a task, or an interrupt. */
struct culprit {
	const struct wait_agent *agent; /* NULL if the call has none to blame */
	const struct wait_part *part; /* what a task was doing; may be NULL */
};

struct spike_cause {
	const char *function;
	struct activity own;
	/* Of the culprit. A task has a name, and an interrupt a kind. */
	const char *comm;
	struct activity activity; /* of a task */
	struct interrupt interrupt; /* also the one that took the call's own time */
	const char *handler;

	uint64_t nr_spikes, total_ns, longest_ns;
};

/* Zeroed, it has none. */
struct spike_causes {
	struct spike_cause **items; /* after spike_causes_sort(), by their total time */
	size_t count, capacity;
	struct map by_hash;
	struct arena arena;
};

struct culprit explanation_culprit(const struct explained_spike *explanation);

/* Returns 0 or -ENOMEM. */
int spike_causes_add(struct spike_causes *causes, const struct explained_spike *explanation);
void spike_causes_sort(struct spike_causes *causes);
/* Usable as a guard. */
void spike_causes_clear(struct spike_causes *causes);

#endif
