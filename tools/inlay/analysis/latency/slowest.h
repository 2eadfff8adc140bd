/* SPDX-License-Identifier: GPL-2.0-only */
/* The slowest calls so far, each with its call graph as text. */
#ifndef INLAY_ANALYSIS_LATENCY_SLOWEST_H
#define INLAY_ANALYSIS_LATENCY_SLOWEST_H

#include "graph/frame.h"

struct slow_call {
	int64_t total_ns;
	uint64_t start_ns;
	const char *comm;
	int32_t pid;
	uint16_t cpu;
	uint64_t serial; /* of equally slow calls, the earlier one wins */
	char *graph;
	size_t graph_len;
};

/* Set the limit, and leave the rest zero. */
struct slowest {
	uint64_t limit;
	struct slow_call *calls;
	size_t count, capacity;
	uint64_t nr_offered;
};

/* Copies @graph if the closed @frame is among the slowest. Returns 0 or -ENOMEM. */
int slowest_offer(struct slowest *slowest, const struct task *task, const struct frame *frame,
		  const char *graph, size_t graph_len);
/* Puts the slowest first. Nothing may be offered after that. */
void slowest_sort(struct slowest *slowest);
/* Usable as a guard. */
void slowest_clear(struct slowest *slowest);

#endif
