/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two sides, and by how much. Every figure is for one typical run. */
#ifndef INLAY_ANALYSIS_DIFF_COMPARISON_H
#define INLAY_ANALYSIS_DIFF_COMPARISON_H

#include "analysis/diff/match.h"
#include "analysis/diff/sample_noise.h"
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
	bool stands_apart; /* of samples: it is left out of the rest, by which drift is measured */
	bool moved; /* its difference is time that the compiler moved inside one piece of code */
	const struct included *includes;
	const struct match_node *path; /* the stack with the largest part of the change */
	double path_delta;
};

/* The change of a judged row, where 1 is as much as its noise. */
static inline double row_evidence(const struct row *row)
{
	return row->moved || !row->self.margin ? 0 : estimate_delta(&row->self) / row->self.margin;
}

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

enum drift_basis {
	DRIFT_OF_REST, /* most functions rose or fell by it together */
	DRIFT_OF_USER, /* user space did, and the kernel went further */
	/* With these, none is taken out. */
	DRIFT_RULED_OUT, /* the runs are too steady for the machine to be the cause */
	DRIFT_UNKNOWN, /* too few functions have samples */
	DRIFT_KEPT,
};

/* How much slower the machine was for NEW, judging by samples. */
struct drift {
	enum drift_basis basis;
	double factor, margin; /* the figures of NEW have been divided by that */
	struct estimate as_sampled; /* the totals before */
	double run_deviation; /* of a run's total, as a share of it */
};

static inline bool drift_is_removed(const struct drift *drift)
{
	return drift->basis <= DRIFT_OF_USER;
}

static inline bool drift_is_seen(const struct drift *drift)
{
	return fabs(drift->factor - 1) > drift->margin;
}

struct comparison_config {
	struct metric metric; /* what the stacks of the runs have as their self value */
	bool sampled; /* the stacks are of samples; folded text does not say what it is of */
	bool keep_drift;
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

	struct sample_noise samples; /* these two only if config.sampled */
	struct drift drift;

	struct row **rows; /* worst first */
	size_t nr_rows;
	struct row **row_of; /* by identity; NULL if it has no self time of its own */
	struct stack_figures *stacks; /* by node; those of a row add up to it */
	double (*totals)[NR_SIDES]; /* by identity: with its callees; recursion counts once */
	struct origin_change *origins; /* worst first */
	size_t nr_origins;

	struct estimate total; /* the sum of the rows */
	struct estimate changed; /* of samples: BASE's total, then with the rows that changed */
	double calls[NR_SIDES];
	double unmatched[NR_SIDES]; /* left out, as the other side has it in untraced code */
	double work_ratio; /* NEW's calls over BASE's, for the usual function */
	bool overlaps; /* some function has self time on both sides */
	bool identical; /* the sides are the same data */

	struct arena arena;
};

/* The sides did the same work if the usual function's calls are within this factor. */
#define SAME_WORK 1.05

static inline bool comparison_work_differs(const struct comparison *comparison)
{
	return fabs(log(comparison->work_ratio)) > log(SAME_WORK);
}

/*
 * Fills in the rows' medians and their sum; changes.h and stacks.h do the rest.
 * @pair must outlive the result, and have at least one run each. If the function to normalize by
 * is missing from a run, reports that and returns -ENOENT with the side in *@culprit.
 */
int comparison_build(struct comparison *comparison, const struct series pair[NR_SIDES],
		     const struct comparison_config *config, enum diff_side *culprit);
/* Sets the rows' medians and their sum from their runs. For samples, that is left to drift.h. */
void comparison_sum_rows(struct comparison *comparison);
/* Usable as a guard. */
void comparison_clear(struct comparison *comparison);

/*
 * The time in and under the functions called @name. Where one has no self time of its own, that of
 * the caller that holds it counts too. Returns BIT(side) for each side that has one, or -ENOMEM.
 */
int comparison_function_total(const struct comparison *comparison, const char *name,
			      struct estimate *ret);

#endif
