// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/verdict.h"

#include <errno.h>

#include "analysis/diff/caveats.h"
#include "analysis/diff/changes.h"
#include "analysis/diff/drift.h"
#include "analysis/diff/stacks.h"
#include "trace/facts.h"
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
	size_t more = gate_more_runs(&result->comparison, estimate, percent);
	char remedy[128];

	if (estimate_is_overdrawn(estimate))
		return check->limit.function ? explain_overdrawn(result, name, estimate) : 0;
	if (more)
		snprintf(remedy, sizeof(remedy),
			 "record more runs, or longer ones: about %zu more a side would do", more);
	else if (base > 0 && isfinite(estimate->margin))
		snprintf(remedy, sizeof(remedy),
			 "no number of runs would do, but these decide a limit of %.0f%%",
			 floor(100 * (estimate->margin + rise) / base) + 1);
	else
		snprintf(remedy, sizeof(remedy), "record more runs, or longer ones");
	return result_warn(result,
			   "inconclusive: the noise in %s is too wide for a limit of %g%%: %s",
			   name, percent, remedy);
}

/* Enough for every undecided limit or, if there is none, to rule out the default one. */
static size_t count_more_runs(const struct result *result)
{
	size_t most = 0;

	for (const struct check *at = result->checks; at < result->checks + result->nr_checks;
	     at++) {
		size_t more;

		if (at->outcome != OUTCOME_UNDECIDED)
			continue;
		more = gate_more_runs(&result->comparison, &at->estimate, at->limit.percent);
		if (!more)
			return 0;
		most = max(most, more);
	}
	if (most)
		return most;
	return gate_more_runs(&result->comparison, &result->deciding->estimate,
			      gate_total_limit(result->checks, result->nr_checks));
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
	if (result->verdict == VERDICT_INCONCLUSIVE)
		result->more_runs = count_more_runs(result);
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
	const struct measure *clock = measures_choose(&result->measures, &result->comparison,
						      "task-clock");

	if (!wall || wall == result->deciding || result->verdict == VERDICT_REGRESSION ||
	    estimate_delta(&wall->estimate) <= wall->estimate.margin)
		return 0;
	/* On a slower machine, the time on the CPU has risen as well. */
	if (result->comparison.config.sampled && clock &&
	    estimate_delta(&wall->estimate) - estimate_delta(&clock->estimate) <=
		    wall->estimate.margin)
		return 0;
	return result_warn(
		result,
		"the untraced wall time rose by %s: --metric wall judges by that, and --sleep=only shows where tasks wait",
		format_ns(estimate_delta(&wall->estimate)).text);
}

static bool commands_differ(const struct series pair[NR_SIDES])
{
	const char *base = trace_info_fact(&pair[SIDE_BASE].runs->info, FACT_COMMAND);
	const char *new = trace_info_fact(&pair[SIDE_NEW].runs->info, FACT_COMMAND);

	return base && new &&base != new;
}

/* Samples cannot tell a slower machine from a kernel that is slower throughout. */
static int point_at_drift(struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	const struct drift *drift = &comparison->drift;
	double percent = 100 * (drift->factor - 1);

	if (!comparison->config.sampled || result->deciding != &result->measures.stacks ||
	    !drift_is_seen(drift))
		return 0;
	if (commands_differ(result->series) && !comparison->calls[SIDE_BASE])
		return result_warn(
			result,
			"the sides ran different commands, so the drift of %+.0f%% may be "
			"another amount of work: --drift=keep counts it",
			percent);
	if (result->verdict == VERDICT_REGRESSION ||
	    percent < gate_total_limit(result->checks, result->nr_checks))
		return 0;
	return result_warn(
		result,
		"most functions took %.0f%% longer, which is taken for drift; more work, or a "
		"kernel that is slower throughout, looks the same: --drift=keep counts it",
		percent);
}

/* Network traffic, for one, is handled mostly there. */
static int point_at_interrupts(struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	const struct estimate *irqs = &result->measures.irqs.estimate;
	double rise, total = comparison->total.value[SIDE_BASE] + irqs->value[SIDE_BASE];

	if (!comparison->config.sampled || result->verdict == VERDICT_REGRESSION)
		return 0;
	rise = (irqs->value[SIDE_NEW] - irqs->margin) / comparison->drift.factor -
	       irqs->value[SIDE_BASE];
	if (100 * rise <= gate_total_limit(result->checks, result->nr_checks) * total)
		return 0;
	return result_warn(result, "the time in interrupts rose, which is not in the total: "
				   "--irqs=separate judges and ranks it too");
}

int verdict_reach(struct result *result, const struct result_config *config)
{
	struct comparison *comparison = &result->comparison;
	enum diff_side culprit = SIDE_BASE;
	int err = comparison_build(comparison, result->series, &config->comparison, &culprit);

	if (err == -ENOENT)
		return result_refuse(result, culprit, "cannot compare per call of %s",
				     config->comparison.normalize);
	if (!err && config->comparison.sampled)
		err = drift_remove(comparison);
	if (err || changes_judge(comparison) || stacks_judge(comparison) ||
	    caveats_check(result, config))
		return -ENOMEM;
	if (result->refusal)
		return 0;
	if (measures_build(&result->measures, comparison) ||
	    differences_build(&result->differences, comparison))
		return -ENOMEM;

	result->deciding = config->is_filtered && !config->metric ?
				   &result->measures.stacks :
				   measures_choose(&result->measures, comparison, config->metric);
	if (!result->deciding)
		return result_refuse(result, SIDE_BASE,
				     "--metric: not every run has \"%s\"; record --repeat stores "
				     "wall, system, user and the counters",
				     config->metric);
	if (apply_gate(result, config) || point_at_drift(result) || point_at_interrupts(result))
		return -ENOMEM;
	return point_at_waiting(result);
}
