// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/result.h"

#include <math.h>

#include "analysis/diff/caveats.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/units.h"

#define MAX_LEADS 3

/* Reports the message, and returns it interned. NULL if out of memory. */
static __printf(3, 0) const char *report(const struct result *result, enum log_level level,
					 const char *format, va_list args)
{
	struct writer text __cleanup(writer_clear) = {};

	writer_vprintf(&text, format, args);
	if (!writer_string(&text))
		return NULL;
	log_message(level, "%s%s%s", result->name ?: "", result->name ? ": " : "", text.data);
	return intern(text.data);
}

int result_warn(struct result *result, const char *format, ...)
{
	const char *message;
	va_list args;

	va_start(args, format);
	message = report(result, LOG_WARNING, format, args);
	va_end(args);
	return message ? strlist_add(&result->warnings, message) : -ENOMEM;
}

int result_refuse(struct result *result, enum side_id culprit, const char *format, ...)
{
	enum diff_status status = culprit == SIDE_BASE ? DIFF_ABORT : DIFF_SKIP;
	const char *message;
	va_list args;

	va_start(args, format);
	message = report(result, LOG_ERROR, format, args);
	va_end(args);
	if (status > result->status) {
		result->status = status;
		result->refusal = message;
	}
	return message ? 0 : -ENOMEM;
}

static int explain_overdrawn(struct result *result, const char *name,
			     const struct estimate *estimate)
{
	enum side_id side = estimate->value[SIDE_BASE] < 0 ? SIDE_BASE : SIDE_NEW;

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
	char remedy[128] = "record more runs, or longer ones";

	if (estimate_is_overdrawn(estimate))
		return check->limit.function ? explain_overdrawn(result, name, estimate) : 0;
	if (base > 0 && estimate->least_margin >= base * percent / 100)
		snprintf(remedy, sizeof(remedy),
			 "no number of runs would do, but these decide a limit of %.0f%%",
			 floor(100 *
			       (estimate->margin +
				fmin(fmax(estimate_delta(estimate), 0), estimate->margin)) /
			       base) +
				 1);
	return result_warn(result,
			   "inconclusive: the noise in %s is too wide for a limit of %g%%: %s",
			   name, percent, remedy);
}

static int apply_gate(struct result *result, const struct result_config *config)
{
	const struct estimate *total = &result->deciding->estimate;
	int err;

	result->checks = calloc(config->gate->count + 1, sizeof(*result->checks));
	if (!result->checks)
		return -ENOMEM;
	result->nr_checks = config->gate->count;
	err = gate_check(config->gate, &result->comparison, total, config->force, result->checks);
	if (err)
		return err;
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

int result_judge(struct result *result, const struct result_config *config)
{
	struct comparison *comparison = &result->comparison;
	enum side_id culprit = SIDE_BASE;
	int err = comparison_build(comparison, result->sides, &config->comparison, &culprit);

	if (err == -ENOENT)
		return result_refuse(result, culprit, "cannot compare per call of %s",
				     config->comparison.normalize);
	err = err ?: doubts_raise(result, config);
	if (err || result->refusal)
		return err;
	err = measures_build(&result->measures, comparison) ?:
		      reasons_build(&result->reasons, comparison);
	if (err)
		return err;

	result->deciding = measures_choose(&result->measures, comparison, config->metric);
	if (!result->deciding)
		return result_refuse(result, SIDE_BASE,
				     "--metric: not every run has \"%s\"; record --repeat stores "
				     "wall, system, user and the counters",
				     config->metric);
	return apply_gate(result, config) ?: point_at_waiting(result);
}

void result_clear(struct result *result)
{
	reasons_clear(&result->reasons);
	measures_clear(&result->measures);
	comparison_clear(&result->comparison);
	free(result->checks);
	strlist_clear(&result->warnings);
	for_each_side(side)
		diff_side_clear(&result->sides[side]);
	*result = (struct result){};
}

static bool has_change_towards(const struct comparison *comparison, double direction)
{
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];

		if (row->change != CHANGE_NONE && estimate_delta(&row->self) * direction > 0)
			return true;
	}
	return false;
}

bool result_shows_row(const struct result *result, size_t index)
{
	const struct comparison *comparison = &result->comparison;
	const struct row *row = comparison->rows[index];
	double delta = estimate_delta(&row->self);
	size_t rank = delta > 0 ? index : comparison->nr_rows - 1 - index;

	if (row->change != CHANGE_NONE || row->calls_changed)
		return true;
	if (result->verdict == VERDICT_UNCHANGED || !delta || rank >= MAX_LEADS)
		return false;
	if (result->verdict != VERDICT_INCONCLUSIVE &&
	    (result->verdict == VERDICT_REGRESSION) != (delta > 0))
		return false;
	return !has_change_towards(comparison, delta);
}
