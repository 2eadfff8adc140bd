/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out each call's own time, without what it is asked to leave out. Private to graph/. */
#ifndef INLAY_GRAPH_TIMES_H
#define INLAY_GRAPH_TIMES_H

#include "graph/call.h"
#include "graph/graph.h"

struct times {
	const struct graph_config *config;
	const struct trace_info *info;
	struct graph_stats *stats;
	double rounding_ns; /* of the tracer's cost, carried from call to call */
};

/*
 * The self time of @call, which has closed. Call it for callees
 * before their parent, which learns from them whether it slept or was interrupted.
 */
int times_settle(struct times *times, struct call *call, int64_t *ret);

#endif
