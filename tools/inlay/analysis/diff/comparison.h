/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two sides, and by how much. Every figure is for one typical run. */
#ifndef INLAY_ANALYSIS_DIFF_COMPARISON_H
#define INLAY_ANALYSIS_DIFF_COMPARISON_H

#include "analysis/diff/match.h"
#include "trace/metric.h"

enum change {
	CHANGE_NONE,
	CHANGE_SLOWER,
	CHANGE_FASTER,
	CHANGE_NEW,
	CHANGE_REMOVED,
};

/* What most of a change comes from. */
enum cause {
	CAUSE_UNKNOWN,
	CAUSE_PER_CALL,
	CAUSE_CALLS,
	CAUSE_BOTH,
};

/* A function whose time is counted in a row, because one side inlines it there. */
struct included {
	const struct included *next;
	const struct identity *identity;
};

/* A function that has self time. */
struct row {
	const struct identity *identity;
	struct observation *runs;
	struct typical typical;
	struct estimate self;
	enum change change;
	enum cause cause;
	bool calls_changed;
	const struct included *includes;
	const struct match_node *path; /* the stack with the largest part of the change */
	double path_delta;
};

enum stack_mark {
	MARK_NONE,
	MARK_NEW,
	MARK_REMOVED,
	MARK_NOW_INLINED,
	MARK_NO_LONGER_INLINED,
};

/* A stack's part of its function's figures. */
struct stack_figures {
	double self[NR_SIDES], calls[NR_SIDES];
	double total[NR_SIDES]; /* the self of the stack and of all under it */
	bool self_changed, total_changed; /* by more than the noise */
	enum stack_mark mark;
};

/* The rows of one subsystem or module. */
struct origin_change {
	const char *name;
	struct estimate self;
	size_t nr_functions;
};

struct comparison_config {
	struct metric metric; /* what the stacks of the runs have as their self value */
	bool same_build;
	const char *normalize; /* figures are per call of this function; may be NULL */
};

/* A zeroed comparison is empty. */
struct comparison {
	struct comparison_config config;
	const struct series *series;
	struct stack_match match;
	struct experiment experiment;
	double *divisors; /* for each run: 1, or its calls of the function to normalize by */

	struct row **rows; /* worst first */
	size_t nr_rows;
	struct row **row_of; /* by identity; NULL if it has no self time of its own */
	struct stack_figures *stacks; /* by node; those of a row add up to it */
	double (*totals)[NR_SIDES]; /* by identity: with its callees; recursion counts once */
	struct origin_change *origins; /* worst first */
	size_t nr_origins;

	struct estimate total; /* the sum of the rows */
	double calls[NR_SIDES];
	double unmatched[NR_SIDES]; /* left out, as the other side has it in untraced code */
	double work_ratio; /* NEW's calls over BASE's, for the usual function */
	bool overlaps; /* some function has self time on both sides */
	bool identical; /* the sides are the same data */

	struct arena arena;
};

/*
 * Fills in the rows' medians and their sum; changes.h and stacks.h do the rest.
 * @pair must outlive the result, and have at least one run each. If the function to normalize by
 * is missing from a run, reports that and returns -ENOENT with the side in *@culprit.
 */
int comparison_build(struct comparison *comparison, const struct series pair[NR_SIDES],
		     const struct comparison_config *config, enum diff_side *culprit);
/* Usable as a guard. */
void comparison_clear(struct comparison *comparison);

/*
 * The time in and under the functions called @name. Where one has no self time of its own, that of
 * the caller that holds it counts too. Returns BIT(side) for each side that has one, or -ENOMEM.
 */
int comparison_function_total(const struct comparison *comparison, const char *name,
			      struct estimate *ret);

#endif
