/* SPDX-License-Identifier: GPL-2.0-only */
/* What is compared: the runs of one side, each reduced to a sum for each stack. */
#ifndef INLAY_ANALYSIS_DIFF_SERIES_H
#define INLAY_ANALYSIS_DIFF_SERIES_H

#include "graph/graph.h"
#include "stacks/stack.h"
#include "util/containers/arena.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

/* The two sides of a diff: its operands BASE and NEW. */
enum diff_side {
	SIDE_BASE,
	SIDE_NEW,
	NR_SIDES,
};

#define for_each_side(side) for (enum diff_side side = SIDE_BASE; (side) < NR_SIDES; (side)++)

static inline enum diff_side other_side(enum diff_side side)
{
	return side == SIDE_BASE ? SIDE_NEW : SIDE_BASE;
}

static inline const char *side_name(enum diff_side side)
{
	return side == SIDE_BASE ? "BASE" : "NEW";
}

struct run_stack {
	const struct function *function;
	uint32_t parent; /* its place in the run's stacks; the first is the top, and has none */
	uint8_t kind; /* enum frame_kind */
	double self; /* in the metric that is compared; may be negative */
	double variance; /* of that sum, judging by how its terms scatter */
	double calls; /* traced ones */
};

struct traced_function {
	const struct function *function;
	double calls;
};

/* Of a whole file, whatever is selected from it. Zeroed if it could be read only once. */
struct run_digest {
	uint64_t fingerprint; /* the same for copies; 0 if separate runs could be just as alike */
	uint64_t nr_calls, nr_samples;
	/* The last function entered, unless the last call returned to the top. */
	const char *ending;
	bool lacks_newline; /* folded text ends in a count */
};

struct diff_run {
	const char *path;
	struct run_stack *stacks; /* parents first */
	size_t nr_stacks;
	struct trace_info
		info; /* its format, content, release, build ID, cost, sampling and facts */
	struct graph_stats stats;
	struct run_digest digest;
	bool is_copy;

	/* If the stacks are sampled. */
	struct sample_stats sample_stats;
	double sampled_ns; /* with the interrupts; 0 if the samples tell no time */
	struct traced_function *traced; /* from the trace beside the samples */
	size_t nr_traced;
};

static inline bool run_lost_events(const struct diff_run *run)
{
	return run->stats.nr_lost || run->stats.nr_uncounted_losses || run->info.nr_unmarked_lost;
}

/* How often the trace beside @run's samples calls the functions that have @name. */
double run_traced_calls(const struct diff_run *run, const char *name);
/* A fact that is a number, or NAN if @run has none such. */
double run_figure(const struct diff_run *run, const char *key);

/* The runs of one side. A zeroed series is empty. */
struct series {
	const char *path;
	struct diff_run *runs;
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
void series_reconcile_costs(struct series pair[NR_SIDES]);
/* In all its runs together; 0 unless they are compared by samples. */
uint64_t series_nr_samples(const struct series *series);
/* Frees the runs, but not their paths. */
void series_clear(struct series *series);

#endif
