/* SPDX-License-Identifier: GPL-2.0-only */
/* Which tasks, CPUs and times a selection takes. */
#ifndef INLAY_GRAPH_BUILD_TARGETS_H
#define INLAY_GRAPH_BUILD_TARGETS_H

#include "trace/event.h"
#include "trace/selection.h"
#include "util/containers/map.h"

/* Set the first two fields, and zero the rest. */
struct targets {
	const struct selection *selection;
	bool everything;
	struct idset processes; /* threads of -p, and with --inherit their children */
	struct idset threads; /* the children of --tid */
	struct map comms; /* whether each name that was seen matches */
	uint64_t start_ns;
};

void targets_clear(struct targets *targets);
/* Takes an EVENT_TASK_NEW. */
int targets_follow(struct targets *targets, const struct event *event);
bool targets_match(struct targets *targets, const struct event *event);

static inline bool targets_include(struct targets *targets, const struct event *event)
{
	return targets->everything || targets_match(targets, event);
}

#endif
