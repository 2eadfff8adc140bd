/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out each call's own time, without what it is asked to leave out. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_TIMES_H
#define INLAY_GRAPH_PASSES_TIMES_H

#include "graph/call.h"
#include "graph/graph.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

struct times {
	const struct graph_config *config;
	const struct trace_info *info;
	struct graph_stats *stats;
	bool as_recorded; /* no cost is subtracted, and time on the CPU counts */
	double rounding_ns; /* of the tracer's cost, carried from call to call */
	struct map debts; /* for each function, the cost that its calls were too short to pay */
	struct arena arena;
};

struct self_time {
	int64_t ns;
	int64_t signed_ns; /* what it would be with just its own cost subtracted, in full */
};

void times_init(struct times *times, const struct graph_config *config,
		const struct trace_info *info, struct graph_stats *stats);
void times_clear(struct times *times);

/*
 * The self time of @call, which has closed. Call it for callees
 * before their parent, which learns from them whether it slept or was interrupted.
 */
int times_settle(struct times *times, struct call *call, struct self_time *ret);

#define CALL_DISTURBED                                                                            \
	(CALL_INTERRUPT | CALL_IN_INTERRUPT | CALL_INTERRUPTED | CALL_SWITCHES_IN | CALL_SLEEPS | \
	 CALL_MAY_SLEEP)

/* The same for a call that is selected, and has a parent and a duration. Mostly that is simple. */
static inline int times_settle_usual(struct times *times, struct call *call, struct self_time *ret)
{
	struct overhead *observer = times->config->observer;

	if (unlikely(call->flags & CALL_DISTURBED || call->sleep_ns || !times->as_recorded))
		return times_settle(times, call, ret);
	call->parent->nr_callees++;
	ret->ns = ret->signed_ns = call->duration_ns - call->callees_ns;
	return observer ? overhead_observe(observer, call->func, ret->ns, call->nr_callees) : 0;
}

#endif
