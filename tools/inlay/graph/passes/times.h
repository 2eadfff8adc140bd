/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out each call's own time, without what it is asked to leave out. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_TIMES_H
#define INLAY_GRAPH_PASSES_TIMES_H

#include "graph/call.h"
#include "graph/graph.h"

struct times {
	const struct graph_config *config;
	const struct trace_info *info;
	struct graph_stats *stats;
	bool as_recorded; /* no cost is subtracted, and time on the CPU counts */
	double rounding_ns; /* of the tracer's cost, carried from call to call */
};

void times_init(struct times *times, const struct graph_config *config,
		const struct trace_info *info, struct graph_stats *stats);

/*
 * The self time of @call, which has closed. Call it for callees
 * before their parent, which learns from them whether it slept or was interrupted.
 */
int times_settle(struct times *times, struct call *call, int64_t *ret);

#define CALL_DISTURBED                                                                            \
	(CALL_INTERRUPT | CALL_IN_INTERRUPT | CALL_INTERRUPTED | CALL_SWITCHES_IN | CALL_SLEEPS | \
	 CALL_MAY_SLEEP)

/* The same for a call that is selected, and has a parent and a duration. Mostly that is simple. */
static inline int times_settle_usual(struct times *times, struct call *call, int64_t *ret)
{
	struct overhead *observer = times->config->observer;

	if (unlikely(call->flags & CALL_DISTURBED || call->sleep_ns || !times->as_recorded))
		return times_settle(times, call, ret);
	call->parent->nr_callees++;
	*ret = call->duration_ns - call->callees_ns;
	return observer ? overhead_observe(observer, call->func, *ret, call->nr_callees) : 0;
}

#endif
