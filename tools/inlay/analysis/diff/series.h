/* SPDX-License-Identifier: GPL-2.0-only */
/* What is compared: the runs of one side, each reduced to a sum for each stack. */
#ifndef INLAY_ANALYSIS_DIFF_SERIES_H
#define INLAY_ANALYSIS_DIFF_SERIES_H

#include "graph/graph.h"
#include "util/containers/arena.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

enum side_id {
	SIDE_BASE,
	SIDE_NEW,
	NR_SIDES,
};

#define for_each_side(side) for (enum side_id side = SIDE_BASE; (side) < NR_SIDES; (side)++)

static inline enum side_id other_side(enum side_id side)
{
	return side == SIDE_BASE ? SIDE_NEW : SIDE_BASE;
}

static inline const char *side_name(enum side_id side)
{
	return side == SIDE_BASE ? "BASE" : "NEW";
}

struct run_stack {
	const struct function *function;
	uint32_t parent; /* its place in the run's stacks; the first is the top, and has none */
	uint8_t kind; /* enum frame_kind */
	double self; /* nanoseconds, or the counts of folded text; may be negative */
	double variance; /* of that sum, judging by how its terms scatter */
	double calls; /* traced ones */
};

/* Of a whole file, whatever is selected from it. Zeroed if it could be read only once. */
struct outline {
	uint64_t fingerprint; /* the same for copies; 0 if separate runs could be just as alike */
	uint64_t nr_calls;
	const char
		*ending; /* the last function entered, unless the last call returned to the top */
	bool lacks_newline; /* folded text ends in a count */
};

struct run {
	const char *path;
	struct run_stack *stacks; /* parents first */
	size_t nr_stacks;
	struct trace_info info; /* its format, content, release, build ID, cost and facts */
	struct graph_stats stats;
	struct outline outline;
	bool is_copy;
};

/* A zeroed side is empty. */
struct diff_side {
	const char *path;
	struct run *runs;
	size_t nr_runs;
	struct strlist copies; /* the files that are left out, as they repeat a run */
	struct tracer_cost cost; /* what was taken from each call, or is still in it */
	double cost_gap_ns; /* how far its own cost was from the other side's */
	bool subtracted;
	bool resolved; /* debug info placed its calls */
	struct map code; /* from a struct function to its code_details */
	struct arena arena;
};

/*
 * Notes the gap between the sides' costs. If it is too small to be told from chance, gives both the
 * mean: a nanosecond a call can be several percent of what is left.
 */
void sides_reconcile_costs(struct diff_side sides[NR_SIDES]);
/* Frees the runs, but not their paths. */
void diff_side_clear(struct diff_side *side);

#endif
