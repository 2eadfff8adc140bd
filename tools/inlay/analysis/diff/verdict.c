// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/verdict.h"

#include <errno.h>

#include "analysis/diff/caveats.h"
#include "analysis/diff/changes.h"
#include "analysis/diff/stacks.h"
#include "util/text/units.h"

static int explain_overdrawn(struct result *result, const char *name,
			     const struct estimate *estimate)
{
	enum diff_side side = estimate->value[SIDE_BASE] < 0 ? SIDE_BASE : SIDE_NEW;

	return result_warn(
		result,
		"%s of %s is %s, so more was subtracted than the tracer cost, and it "
		"cannot be judged: --overhead=keep compares the times as they were traced",
		name, side_name(side), format_ns(estimate->value[side]).text);
}

static int explain_undecided(struct result *result, const struct check *check)
{
	const struct estimate *estimate = &check->estimate;
	const char *name = check->limit.function ?: "the total";
	double base = estimate->value[SIDE_BASE], percent = check->limit.percent;
	double rise = fmin(fmax(estimate_delta(estimate), 0), estimate->margin);
	char remedy[128] = "record more runs, or longer ones";

	if (estimate_is_overdrawn(estimate))
		return check->limit.function ? explain_overdrawn(result, name, estimate) : 0;
	if (base > 0 && estimate->least_margin >= base * percent / 100)
		snprintf(remedy, sizeof(remedy),
			 "no number of runs would do, but these decide a limit of %.0f%%",
			 floor(100 * (estimate->margin + rise) / base) + 1);
	return result_warn(result,
			   "inconclusive: the noise in %s is too wide for a limit of %g%%: %s",
			   name, percent, remedy);
}

static int apply_gate(struct result *result, const struct result_config *config)
{
	const struct estimate *total = &result->deciding->estimate;
	int err = 0;

	result->nr_checks = config->gate->count;
	result->checks = arena_alloc(&result->comparison.arena,
				     (result->nr_checks + 1) * sizeof(struct check));
	if (!result->checks ||
	    gate_check(config->gate, &result->comparison, total, config->force, result->checks))
		return -ENOMEM;
	result->verdict = gate_verdict(&result->comparison, total, result->checks,
				       result->nr_checks);
	if (estimate_is_overdrawn(total))
		err = explain_overdrawn(result, "the total", total);

	for (size_t i = 0; i < result->nr_checks; i++) {
		if (result->checks[i].outcome == OUTCOME_FAILED)
			result->status = DIFF_FAILED;
	}
	for (size_t i = 0; i < result->nr_checks && result->status != DIFF_FAILED && !err; i++) {
		if (result->checks[i].outcome != OUTCOME_UNDECIDED)
			continue;
		result->status = DIFF_SKIP;
		err = explain_undecided(result, &result->checks[i]);
	}
	return err;
}

/* A workload that waits longer is slower, though it takes no more of the CPU. */
static int point_at_waiting(struct result *result)
{
	const struct measure *wall = measures_choose(&result->measures, &result->comparison,
						     MEASURE_WALL);

	if (!wall || wall == result->deciding || result->verdict == VERDICT_REGRESSION ||
	    estimate_delta(&wall->estimate) <= wall->estimate.margin)
		return 0;
	return result_warn(
		result,
		"the untraced wall time rose by %s: --metric wall judges by that, and --sleep=only shows where tasks wait",
		format_ns(estimate_delta(&wall->estimate)).text);
}

int verdict_reach(struct result *result, const struct result_config *config)
{
	struct comparison *comparison = &result->comparison;
	enum diff_side culprit = SIDE_BASE;
	int err = comparison_build(comparison, result->series, &config->comparison, &culprit);

	if (err == -ENOENT)
		return result_refuse(result, culprit, "cannot compare per call of %s",
				     config->comparison.normalize);
	if (err || changes_judge(comparison) || stacks_judge(comparison) ||
	    caveats_check(result, config))
		return -ENOMEM;
	if (result->refusal)
		return 0;
	if (measures_build(&result->measures, comparison) ||
	    differences_build(&result->differences, comparison))
		return -ENOMEM;

	result->deciding = measures_choose(&result->measures, comparison, config->metric);
	if (!result->deciding)
		return result_refuse(result, SIDE_BASE,
				     "--metric: not every run has \"%s\"; record --repeat stores "
				     "wall, system, user and the counters",
				     config->metric);
	if (apply_gate(result, config))
		return -ENOMEM;
	return point_at_waiting(result);
}
