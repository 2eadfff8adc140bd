/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two sides, and by how much. Every figure is for one typical run. */
#ifndef INLAY_ANALYSIS_DIFF_COMPARISON_H
#define INLAY_ANALYSIS_DIFF_COMPARISON_H

#include "analysis/diff/match.h"

enum unit {
	UNIT_NS,
	UNIT_SAMPLES, /* whatever folded text counts */
	UNIT_CALLS,
	UNIT_EVENTS, /* of a counter */
};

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

struct companion {
	const struct companion *next;
	const struct identity *identity;
};

/* A function that has self time. */
struct row {
	const struct identity *identity;
	struct observation *series;
	struct typical typical;
	struct estimate self;
	enum change change;
	enum cause cause;
	bool calls_changed;
	const struct companion *companions; /* compared with it, as one side hides them in it */
	const struct match_node *path; /* the stack with the largest part of the change */
	double path_delta;
};

/* A stack's part of its function's figures. */
struct stack_figures {
	double self[NR_SIDES], calls[NR_SIDES];
	double total[NR_SIDES]; /* the self of the stack and of all under it */
};

/* The rows of one subsystem or module. */
struct origin {
	const char *name;
	struct estimate self;
	size_t nr_functions;
};

struct comparison_config {
	enum unit unit;
	bool same_build;
	const char *normalize; /* figures are per call of this function; may be NULL */
};

/* A zeroed comparison is empty. */
struct comparison {
	struct comparison_config config;
	const struct diff_side *sides;
	struct match match;
	struct experiment experiment;
	double *divisors; /* for each run: 1, or its calls of the function to normalize by */

	struct row **rows; /* worst first */
	size_t nr_rows;
	struct row **row_of; /* by identity; NULL if it has no self time of its own */
	struct stack_figures *stacks; /* by node; those of a row add up to it */
	double (*totals)[NR_SIDES]; /* by identity: with its callees; recursion counts once */
	struct origin *origins; /* worst first */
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
 * @sides must outlive the result, and have at least one run each. If the function to normalize by
 * is missing from a run, reports that and returns -ENOENT with the side in *@culprit.
 */
int comparison_build(struct comparison *comparison, const struct diff_side sides[NR_SIDES],
		     const struct comparison_config *config, enum side_id *culprit);
/* Usable as a guard. */
void comparison_clear(struct comparison *comparison);

/*
 * The time in and under the functions called @name. Where one has no self time of its own, that of
 * the caller that holds it counts too. Returns BIT(side) for each side that has one, or -ENOMEM.
 */
int comparison_function_total(const struct comparison *comparison, const char *name,
			      struct estimate *ret);

const char *change_name(enum change change);
const char *form_name(enum form forms);

#endif
