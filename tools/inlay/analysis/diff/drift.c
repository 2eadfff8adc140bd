// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/drift.h"

#include <errno.h>

#include "analysis/diff/rest.h"
#include "analysis/diff/traced_calls.h"
#include "stacks/resolver.h"
#include "trace/facts.h"
#include "util/stats.h"

/* A machine whose runs agree closely does not drift by this many times their deviation. */
#define MOST_DRIFT_SIGMAS 20
/*
 * A boot can lengthen a hash chain, misalign a loop or switch a rare path on, and so multiply a small
 * function's time. That is taken to have a deviation of this share of the total.
 */
#define STRAY_SHARE 0.001
/* It is less on a machine whose runs deviate by less than this, and none where time is exact. */
#define STEADY_DEVIATION 0.01

static void scale_side(const struct experiment *experiment, struct observation *runs,
		       enum diff_side side, double factor)
{
	runs += experiment_first(experiment, side);
	for (size_t i = 0; i < experiment->nr_runs[side]; i++)
		runs[i].self *= factor;
}

/* Two runs may agree by luck. */
static bool has_enough_runs(const struct experiment *experiment)
{
	return min(experiment->nr_runs[SIDE_BASE], experiment->nr_runs[SIDE_NEW]) >= 3;
}

/* Sets the totals as they were sampled, with Student's margin. */
static void estimate_totals(struct comparison *comparison, const struct observation *totals)
{
	const struct experiment *experiment = &comparison->experiment;
	struct drift *drift = &comparison->drift;
	size_t freedom = experiment_size(experiment) - NR_SIDES;
	double squares = 0, scale = 0, poisson = 0;

	for_each_side(side) {
		const struct observation *own = totals + experiment_first(experiment, side);
		double count = (double)experiment->nr_runs[side], mean = 0;

		for (size_t i = 0; i < experiment->nr_runs[side]; i++)
			mean += own[i].self / count;
		for (size_t i = 0; i < experiment->nr_runs[side]; i++) {
			squares += (own[i].self / mean - 1) * (own[i].self / mean - 1);
			poisson += own[i].variance / (count * count);
		}
		drift->as_sampled.value[side] = mean;
		scale += mean * mean / count;
	}
	/* A clock ticks evenly, so totals can agree far better than Poisson counts would. */
	drift->run_deviation = freedom ? sqrt(squares / (double)freedom) : 0;
	drift->as_sampled.margin = freedom ? stats_student_95(freedom) * drift->run_deviation *
						     sqrt(scale) :
					     STATS_NORMAL_95 * sqrt(poisson);
}

static double stray_share(const struct comparison *comparison)
{
	if (!has_enough_runs(&comparison->experiment))
		return STRAY_SHARE;
	return STRAY_SHARE * fmin(comparison->drift.run_deviation / STEADY_DEVIATION, 1);
}

/* Scales the stacks and the rows of each run to the mean total of its side. */
static int level_runs(struct comparison *comparison)
{
	const struct experiment *experiment = &comparison->experiment;
	const struct stack_match *match = &comparison->match;
	struct estimate *means = &comparison->drift.as_sampled;
	struct observation *totals __cleanup(memory_release) = calloc(experiment_size(experiment),
								      sizeof(*totals));
	size_t run = 0;

	if (!totals)
		return -ENOMEM;
	for (size_t i = 0; i < match->nr_nodes; i++) {
		for (size_t column = 0; column < experiment_size(experiment); column++) {
			totals[column].self += match->nodes[i]->runs[column].self;
			totals[column].variance += match->nodes[i]->runs[column].variance;
		}
	}
	estimate_totals(comparison, totals);
	for_each_side(side) {
		double count = (double)experiment->nr_runs[side];

		for (size_t i = 0; i < experiment->nr_runs[side]; i++, run++) {
			double factor = means->value[side] / totals[run].self;
			double one_sample = totals[run].variance / totals[run].self;

			comparison->samples.grain[side] += one_sample * factor / (count * count);
			for (size_t node = 0; node < match->nr_nodes; node++)
				match->nodes[node]->runs[run].self *= factor;
			for (size_t row = 0; row < comparison->nr_rows; row++)
				comparison->rows[row]->runs[run].self *= factor;
		}
		/* No total is known to less than a sample. */
		means->margin = fmax(means->margin, comparison->samples.grain[side] * count);
	}
	comparison->samples.stray = stray_share(comparison) * means->value[SIDE_BASE];
	return 0;
}

/*
 * While a hypervisor holds a guest up, its tasks' clocks run on, but it takes no samples. Returns how
 * many times as much of that NEW had, or 1 if that is not known.
 */
static double compare_stalls(const struct comparison *comparison)
{
	double ratio[NR_SIDES];

	for_each_side(side) {
		const struct series *series = &comparison->series[side];
		double clock = 0, sampled = 0;

		for (size_t i = 0; i < series->nr_runs; i++) {
			clock += run_figure(&series->runs[i], FACT_UNTRACED_COUNTER "task-clock");
			sampled += series->runs[i].sampled_ns;
		}
		if (!(clock > 0 && sampled > 0))
			return 1;
		ratio[side] = clock / sampled;
	}
	return ratio[SIDE_NEW] / ratio[SIDE_BASE];
}

static bool is_too_steady(const struct comparison *comparison, double drift)
{
	const double *total = comparison->drift.as_sampled.value;
	double raw = log(total[SIDE_NEW] / total[SIDE_BASE] / comparison->work_ratio);

	/* Runs of a set duration are steady, and as long on both sides, whatever the machine does. */
	return has_enough_runs(&comparison->experiment) && raw * log(drift) > 0 &&
	       fmin(fabs(raw), fabs(log(drift))) >
		       MOST_DRIFT_SIGMAS * comparison->drift.run_deviation;
}

/* A slower machine slows user space too. Returns its row if that has clearly not kept up. */
static const struct row *find_witness(const struct comparison *comparison, const struct rest *rest)
{
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];
		double score;

		if (strcmp(row->identity->function->name, FRAME_NAME_USER) != 0 ||
		    !row->typical.self[SIDE_BASE] || !row->typical.self[SIDE_NEW])
			continue;
		score = sample_noise_score(&comparison->experiment, &row->typical, rest->ratio);
		if (fabs(score) > noise_sigmas(comparison->nr_rows) &&
		    score * log(rest->ratio / comparison->work_ratio) < 0 &&
		    fabs(log(rest->ratio / comparison->work_ratio)) > STATS_NORMAL_95 * rest->error)
			return row;
	}
	return NULL;
}

static void follow_witness(struct comparison *comparison, const struct rest *rest,
			   const struct row *user)
{
	const double *self = user->typical.self;
	struct drift *drift = &comparison->drift;
	double own = self[SIDE_NEW] / self[SIDE_BASE];

	drift->basis = DRIFT_OF_USER;
	drift->factor = fmin(fmax(own / comparison->work_ratio, fmin(drift->factor, 1)),
			     fmax(drift->factor, 1));
	comparison->samples.unevenness = rest_unevenness(rest, drift->factor,
							 compare_stalls(comparison));
	comparison->samples.scale_error = sample_noise_deviation(&comparison->experiment,
								 &user->typical, own) /
					  self[SIDE_BASE];
}

static void choose_drift(struct comparison *comparison, const struct rest *rest)
{
	struct drift *drift = &comparison->drift;
	const struct estimate *raw = &drift->as_sampled;
	const struct row *user = rest->found ? find_witness(comparison, rest) : NULL;

	/* What the trace shows to be more work is no drift. */
	drift->factor = rest->ratio / comparison->work_ratio;
	if (comparison->config.keep_drift)
		drift->basis = DRIFT_KEPT;
	else if (!rest->found)
		drift->basis = DRIFT_UNKNOWN;
	else if (is_too_steady(comparison, drift->factor))
		drift->basis = DRIFT_RULED_OUT;
	else if (user)
		follow_witness(comparison, rest, user);
	else
		comparison->samples.scale_error = rest->error;

	if (drift->basis == DRIFT_RULED_OUT)
		comparison->samples.unevenness = rest->unevenness;
	if (!drift_is_removed(drift)) {
		drift->factor = 1;
		comparison->samples.scale_error = raw->margin / STATS_NORMAL_95 /
						  raw->value[SIDE_NEW];
		return;
	}
	drift->margin = drift->factor * hypot(raw->margin / raw->value[SIDE_NEW],
					      STATS_NORMAL_95 * comparison->samples.scale_error);
}

static int divide_by_drift(struct comparison *comparison)
{
	const struct experiment *experiment = &comparison->experiment;
	struct rest rest;
	double factor;

	if (rest_find(comparison, compare_stalls(comparison), &rest))
		return -ENOMEM;
	choose_drift(comparison, &rest);
	factor = 1 / comparison->drift.factor;
	for (size_t i = 0; i < comparison->match.nr_nodes; i++)
		scale_side(experiment, comparison->match.nodes[i]->runs, SIDE_NEW, factor);
	for (size_t i = 0; i < comparison->nr_rows; i++)
		scale_side(experiment, comparison->rows[i]->runs, SIDE_NEW, factor);
	comparison->samples.grain[SIDE_NEW] *= factor;
	return 0;
}

/*
 * The rest is the same on both sides, so the total changes by what the other functions do. But any
 * one function of the rest may have changed by as much as its own noise.
 */
static void bound_total(struct comparison *comparison)
{
	struct estimate *total = &comparison->total;
	struct variance apart = {}, widest = {};
	double scaled = 0;

	if (comparison->drift.basis != DRIFT_OF_REST) {
		total->margin = STATS_NORMAL_95 * comparison->samples.scale_error *
				total->value[SIDE_NEW];
		total->least_margin = 0;
		return;
	}
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];
		struct variance own = sample_noise_variance(&comparison->experiment, &row->typical,
							    1);

		if (row->stands_apart) {
			apart.chance += own.chance;
			apart.lasting += own.lasting;
			scaled += row->typical.self[SIDE_NEW] * comparison->samples.scale_error;
		} else if (own.chance + own.lasting > widest.chance + widest.lasting) {
			widest = own;
		}
	}
	total->least_margin = STATS_NORMAL_95 * sqrt(apart.lasting + widest.lasting);
	total->margin =
		hypot(total->least_margin,
		      STATS_NORMAL_95 * sqrt(apart.chance + widest.chance + scaled * scaled));
}

int drift_remove(struct comparison *comparison)
{
	if (level_runs(comparison))
		return -ENOMEM;
	comparison_sum_rows(comparison);
	if (traced_calls_join(comparison) || divide_by_drift(comparison))
		return -ENOMEM;
	comparison_sum_rows(comparison);
	bound_total(comparison);
	return 0;
}
