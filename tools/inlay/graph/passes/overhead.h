/* SPDX-License-Identifier: GPL-2.0-only */
/* Estimates the tracer's own cost from the durations in a trace. */
#ifndef INLAY_GRAPH_PASSES_OVERHEAD_H
#define INLAY_GRAPH_PASSES_OVERHEAD_H

#include <stdint.h>

#include "trace/info.h"
#include "trace/refs.h"

struct overhead;

int overhead_new(struct overhead **ret);
void overhead_free(struct overhead *overhead);
DEFINE_RELEASE(overhead_release, struct overhead *, overhead_free)

/*
 * Notes a finished call that made @nr_callees traced calls, was not interrupted and did not sleep.
 * @self_ns is its duration less theirs, as recorded. This runs once for each call of a trace.
 */
int overhead_observe(struct overhead *overhead, const struct func_ref *func, int64_t self_ns,
		     uint32_t nr_callees);
/* The estimate from all calls so far; zero if they are too few to tell. */
int overhead_estimate(const struct overhead *overhead, struct tracer_cost *ret);
/* Widens the error of a cost that was @measured before the run to what the run itself shows. */
int overhead_check(const struct overhead *overhead, struct tracer_cost *measured);

#endif
