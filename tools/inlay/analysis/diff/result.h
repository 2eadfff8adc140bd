/* SPDX-License-Identifier: GPL-2.0-only */
/* All that is said about one benchmark: what the outputs print. */
#ifndef INLAY_ANALYSIS_DIFF_RESULT_H
#define INLAY_ANALYSIS_DIFF_RESULT_H

#include "analysis/diff/gate.h"
#include "analysis/diff/measures.h"
#include "analysis/diff/differences.h"

/* As "git bisect run" reads them. */
enum diff_status {
	DIFF_COMPARED = 0,
	DIFF_FAILED = 1,
	DIFF_SKIP = 125,
	DIFF_ABORT = 128,
};

struct result_config {
	struct comparison_config comparison;
	const struct gate *gate;
	const char *metric; /* the measure that judges the total; NULL to choose */
	bool is_filtered; /* untraced runs cannot be, so they say nothing of such a part */
	bool force;
};

/* A zeroed result is empty. The caller fills in the name and the sides. */
struct result {
	const char *name; /* in a suite, else NULL */
	struct series series[NR_SIDES];

	enum diff_status status;
	bool skipped; /* a side lacks this benchmark */
	const char *refusal; /* why there is no verdict; then the rest is not filled in */
	struct strlist warnings;

	enum diff_verdict verdict;
	const struct measure *deciding;
	size_t more_runs; /* on each side, which should make it conclusive; 0 if none would */
	struct check *checks;
	size_t nr_checks;
	struct comparison comparison;
	struct measures measures;
	struct differences differences;
};

void result_clear(struct result *result);

/* These also report, with the benchmark's name. The first refusal stays, but BASE's comes first. */
__printf(2, 3) int result_warn(struct result *result, const char *format, ...);
__printf(3, 4) int result_refuse(struct result *result, enum diff_side culprit, const char *format,
				 ...);

/*
 * Whether a row is worth showing: it changed, or it is a lead, one of the largest differences
 * within the noise where the total is not known to be unchanged and no function explains it.
 */
bool result_shows_row(const struct result *result, size_t index);

/* Whether a function, or the sum of them all, changed by more than its noise. */
bool result_saw_change(const struct result *result);

/* Whether the verdict is that of the sampled functions that stand out, and not of the total. */
bool result_rests_on_functions(const struct result *result);

/* The worst of a suite's verdicts. It has none if a benchmark has none, unless another regressed. */
bool suite_verdict(const struct result *results, size_t count, enum diff_verdict *ret);
enum diff_status suite_status(const struct result *results, size_t count);

#endif
