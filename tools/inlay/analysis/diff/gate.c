// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/gate.h"

#include <errno.h>
#include <math.h>

#include "util/containers/intern.h"
#include "util/text/units.h"

/* A bound on one side only lies this much nearer, at the same confidence. */
#define ONE_SIDED (1.645 / 1.96)
#define MOST_RUNS 1000
/* Further runs move the estimate too, so a plan allows for this many times the noise. */
#define PLAN_RESERVE 1.3

int gate_add(struct gate *gate, const char *text)
{
	const char *equals = strrchr(text, '='), *number = equals ? equals + 1 : text;
	size_t len = strlen(number);
	char *digits __cleanup(memory_release) = NULL;
	struct limit limit = {};

	if (equals == text || !len || number[len - 1] != '%')
		return -EINVAL;
	digits = strndup(number, len - 1);
	if (equals)
		limit.function = intern_bytes(text, equals - text);
	if (!digits || (equals && !limit.function) ||
	    array_reserve(&gate->limits, &gate->capacity, gate->count + 1))
		return -ENOMEM;
	if (parse_real(digits, &limit.percent))
		return -EINVAL;
	gate->limits[gate->count++] = limit;
	return 0;
}

void gate_clear(struct gate *gate)
{
	free(gate->limits);
	*gate = (struct gate){};
}

/* With @force, the medians alone decide where the noise is too wide. */
static enum outcome judge_limit(const struct comparison *comparison,
				const struct estimate *estimate, double percent, bool force)
{
	double delta = estimate_delta(estimate), margin = estimate->margin;
	double allowed = estimate->value[SIDE_BASE] * percent / 100;

	if (comparison->identical && !delta)
		return OUTCOME_PASSED;
	if (estimate_is_overdrawn(estimate))
		return OUTCOME_UNDECIDED;
	if (delta - margin > allowed)
		return OUTCOME_FAILED;
	if (delta + margin < 0)
		return OUTCOME_PASSED;
	if (comparison->config.sampled && delta + ONE_SIDED * margin <= allowed)
		return OUTCOME_PASSED;
	/* Neither no change nor one at the limit is ruled out. */
	if (!force &&
	    (margin > allowed || (delta <= margin && delta + ONE_SIDED * margin > allowed)))
		return OUTCOME_UNDECIDED;
	return delta > allowed ? OUTCOME_FAILED : OUTCOME_PASSED;
}

size_t gate_more_runs(const struct comparison *comparison, const struct estimate *estimate,
		      double percent)
{
	double base = (double)comparison->experiment.nr_runs[SIDE_BASE];
	double new = (double)comparison->experiment.nr_runs[SIDE_NEW];
	double least = estimate->least_margin;
	double chance = sqrt(fmax(estimate->margin * estimate->margin - least * least, 0));
	struct estimate later = *estimate;

	if (least >= estimate->value[SIDE_BASE] * percent / 100)
		return 0;
	for (size_t more = 1; more <= MOST_RUNS; more++) {
		double left = (1 / (base + (double)more) + 1 / (new + (double)more)) /
			      (1 / base + 1 / new);

		later.margin = hypot(least, PLAN_RESERVE * chance * sqrt(left));
		if (judge_limit(comparison, &later, percent, false) != OUTCOME_UNDECIDED)
			return more;
	}
	return 0;
}

int gate_check(const struct gate *gate, const struct comparison *comparison,
	       const struct estimate *total, bool force, struct check *checks)
{
	for (size_t i = 0; i < gate->count; i++) {
		const struct limit *limit = &gate->limits[i];
		struct check *check = &checks[i];
		int pair = 1;

		*check = (struct check){ *limit, *total, OUTCOME_ABSENT };
		if (limit->function)
			pair = comparison_function_total(comparison, limit->function,
							 &check->estimate);
		if (pair < 0)
			return pair;
		if (pair)
			check->outcome = judge_limit(comparison, &check->estimate, limit->percent,
						     force);
	}
	return 0;
}

double gate_total_limit(const struct check *checks, size_t nr_checks)
{
	double percent = INFINITY;

	for (size_t i = 0; i < nr_checks; i++) {
		if (!checks[i].limit.function)
			percent = fmin(percent, checks[i].limit.percent);
	}
	return isinf(percent) ? DEFAULT_LIMIT : percent;
}

enum diff_verdict gate_verdict(const struct comparison *comparison, const struct estimate *total,
			       const struct check *checks, size_t nr_checks)
{
	bool undecided = false;

	for (size_t i = 0; i < nr_checks; i++) {
		if (checks[i].outcome == OUTCOME_FAILED)
			return VERDICT_REGRESSION;
		undecided |= checks[i].outcome == OUTCOME_UNDECIDED;
	}
	if (undecided || (estimate_is_overdrawn(total) && !comparison->identical))
		return VERDICT_INCONCLUSIVE;
	if (estimate_differs(total))
		return estimate_delta(total) > 0 ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT;
	/* A function stands out long before the total does. */
	if (estimate_differs(&comparison->changed))
		return estimate_delta(&comparison->changed) > 0 ? VERDICT_REGRESSION :
								  VERDICT_IMPROVEMENT;
	if (judge_limit(comparison, total, gate_total_limit(checks, nr_checks), false) ==
	    OUTCOME_UNDECIDED)
		return VERDICT_INCONCLUSIVE;
	return VERDICT_UNCHANGED;
}
