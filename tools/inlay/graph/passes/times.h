/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out each call's own time, without what it is asked to leave out. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_TIMES_H
#define INLAY_GRAPH_PASSES_TIMES_H

#include "graph/call.h"
#include "graph/config.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* Set the first three fields, and zero the rest. */
struct times {
	const struct graph_config *config;
	const struct trace_info *info;
	struct graph_stats *stats;
	double rounding_ns; /* of the tracer's cost, carried from call to call */
	struct map debts; /* for each function, the cost that its calls were too short to pay */
	struct arena arena;
};

struct self_time {
	int64_t ns;
	int64_t signed_ns; /* what it would be with just its own cost subtracted, in full */
};

void times_clear(struct times *times);

/*
 * Works out the self time of @call, which has closed. Call it for callees before their parent,
 * which learns from them whether it slept or was interrupted.
 */
int times_settle(struct times *times, struct call *call, struct self_time *ret);

#endif
