/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the slowest of the calls that a histogram counts. */
#ifndef INLAY_ANALYSIS_LATENCY_SLOWEST_H
#define INLAY_ANALYSIS_LATENCY_SLOWEST_H

#include "analysis/call_collector.h"
#include "analysis/latency/latency.h"

struct slow_call {
	struct call_tree *tree;
	uint64_t serial; /* of equally slow calls, the earlier one wins */
};

struct slowest {
	struct slow_call *calls;
	size_t count, capacity;

	struct latency *latency;
	struct call_collector collector;
	uint64_t limit, nr_offered;
};

/* A sink that feeds @latency, and keeps up to @limit calls. */
struct sink *slowest_sink(struct slowest *slowest, struct latency *latency, uint64_t limit);
/* Puts the slowest first. The sink must get nothing after that. */
void slowest_sort(struct slowest *slowest);
/* Usable as a guard. */
void slowest_clear(struct slowest *slowest);

#endif
