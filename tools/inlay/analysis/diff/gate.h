/* SPDX-License-Identifier: GPL-2.0-only */
/* The limits of --fail-above, and the verdict. */
#ifndef INLAY_ANALYSIS_DIFF_GATE_H
#define INLAY_ANALYSIS_DIFF_GATE_H

#include "analysis/diff/comparison.h"

/* Without a limit, "unchanged" means that a slowdown of this many percent is ruled out. */
#define DEFAULT_LIMIT 5

struct limit {
	const char *function; /* interned; NULL for the total */
	double percent;
};

/* A zeroed gate has no limits. */
struct gate {
	struct limit *limits;
	size_t count, capacity;
};

/* Adds "15%" or "FUNCTION=5%". Returns 0, -ENOMEM, or -EINVAL without a report. */
int gate_add(struct gate *gate, const char *text);
void gate_clear(struct gate *gate);

enum outcome {
	OUTCOME_PASSED,
	OUTCOME_FAILED,
	OUTCOME_UNDECIDED, /* the noise is too wide to tell, or the estimate is overdrawn */
	OUTCOME_ABSENT, /* neither side has the function */
};

struct check {
	struct limit limit;
	struct estimate estimate;
	enum outcome outcome;
};

enum diff_verdict {
	VERDICT_UNCHANGED,
	VERDICT_IMPROVEMENT,
	VERDICT_INCONCLUSIVE,
	VERDICT_REGRESSION,
};

/* Fills in one check for each limit. With @force, the noise leaves none undecided. */
int gate_check(const struct gate *gate, const struct comparison *comparison,
	       const struct estimate *total, bool force, struct check *checks);
/* The lowest limit on the total, or else the default, in percent. */
double gate_total_limit(const struct check *checks, size_t nr_checks);
enum diff_verdict gate_verdict(const struct comparison *comparison, const struct estimate *total,
			       const struct check *checks, size_t nr_checks);
/* How many more runs a side should decide a limit of @percent, or 0 if no number would. */
size_t gate_more_runs(const struct comparison *comparison, const struct estimate *estimate,
		      double percent);

#endif
