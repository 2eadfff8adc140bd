// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/noise.h"

#include <string.h>

#include "analysis/diff/sample_noise.h"
#include "util/stats.h"

/* A median scatters more than a mean: by 1.16 for three values, and 1.25 for many. */
#define MEDIAN_PENALTY 1.25
#define STRAY_SIGMAS 5
#define FALSE_ALARMS 0.05

/* Leaves that field of @side's runs in the scratch space, sorted. */
#define median_of(experiment, side, runs, field) \
	median_at(experiment, side, runs, offsetof(struct observation, field))

static double median_at(const struct experiment *experiment, enum diff_side side,
			const struct observation *runs, size_t offset)
{
	runs += experiment_first(experiment, side);
	for (size_t i = 0; i < experiment->nr_runs[side]; i++)
		memcpy(&experiment->scratch[i], (const char *)&runs[i] + offset, sizeof(double));
	return stats_median(experiment->scratch, experiment->nr_runs[side]);
}

/* Sorted distances from the median, without the zero that an odd number of runs must have. */
static size_t list_distances(const struct experiment *experiment, enum diff_side side,
			     const struct observation *runs, double median, double *distances)
{
	size_t count = experiment->nr_runs[side];

	runs += experiment_first(experiment, side);
	for (size_t i = 0; i < count; i++)
		distances[i] = fabs(runs[i].self - median);
	stats_sort(distances, count);
	memmove(distances, distances + count % 2, (count - count % 2) * sizeof(*distances));
	return count - count % 2;
}

static void measure_spread(const struct experiment *experiment, const struct observation *runs,
			   struct typical *typical)
{
	double *distances = experiment->scratch;
	size_t count = 0;

	for_each_side(side) {
		double *own = distances + count;
		size_t added = list_distances(experiment, side, runs, typical->self[side], own);

		typical->spread[side] = added ? own[(added - 1) / 2] : 0;
		count += added;
	}
	typical->stray_limit = STRAY_SIGMAS * typical->within_runs;
	if (!count)
		return;
	typical->between_runs = STATS_SIGMA_PER_MAD * stats_median(distances, count);
	/* Where most runs agree exactly, as times in whole ticks do, the rest are no accidents. */
	typical->stray_limit = fmax(fmax(typical->stray_limit, distances[(count * 3 - 1) / 4]),
				    STRAY_SIGMAS * typical->between_runs);
}

/* Accidents only ever add time, so a quarter of the runs far below the median discredits it. */
static double find_suspect(const struct experiment *experiment, enum diff_side side,
			   const struct observation *runs, const struct typical *typical)
{
	double gap;

	median_of(experiment, side, runs, self);
	gap = typical->self[side] - experiment->scratch[experiment->nr_runs[side] / 4];
	return gap > typical->stray_limit + experiment->resolution ? gap : 0;
}

static void summarize_times(const struct experiment *experiment, const struct observation *runs,
			    struct typical *ret)
{
	bool repeated = min(experiment->nr_runs[SIDE_BASE], experiment->nr_runs[SIDE_NEW]) >= 3;
	double variance[NR_SIDES];

	*ret = (struct typical){};
	for_each_side(side) {
		double self = median_of(experiment, side, runs, self);

		ret->self[side] = experiment_round(experiment, self);
		ret->charges[side] = median_of(experiment, side, runs, charges);
		variance[side] = median_of(experiment, side, runs, variance);
	}
	/* A few slow calls in every run are a change, not noise; but one run cannot show that. */
	ret->within_runs = sqrt(repeated ? fmin(variance[SIDE_BASE], variance[SIDE_NEW]) :
					   (variance[SIDE_BASE] + variance[SIDE_NEW]) / 2);
	measure_spread(experiment, runs, ret);
	for_each_side(side)
		ret->suspect[side] = find_suspect(experiment, side, runs, ret);
}

void noise_summarize(const struct experiment *experiment, const struct observation *runs,
		     struct typical *ret)
{
	if (experiment->samples)
		sample_noise_summarize(experiment, runs, ret);
	else
		summarize_times(experiment, runs, ret);
	for_each_side(side) {
		const struct observation *own = runs + experiment_first(experiment, side);

		ret->calls[side] = median_of(experiment, side, runs, calls);
		for (size_t i = 0; i < experiment->nr_runs[side]; i++)
			ret->calls_spread = fmax(ret->calls_spread,
						 fabs(own[i].calls - ret->calls[side]));
	}
}

/* The standard deviation of the difference of the medians, if that of a run is 1. */
static double difference_scale(const struct experiment *experiment)
{
	double variance = 0;

	for_each_side(side) {
		double nr_runs = (double)experiment->nr_runs[side];

		variance += (nr_runs > 2 ? MEDIAN_PENALTY * MEDIAN_PENALTY : 1) / nr_runs;
	}
	return sqrt(variance);
}

double noise_raw_time(const struct experiment *experiment, const struct typical *typical)
{
	return fabs(typical->self[SIDE_BASE] + typical->self[SIDE_NEW] +
		    (typical->charges[SIDE_BASE] + typical->charges[SIDE_NEW]) * experiment->cost) /
	       2;
}

/* No number of runs averages this out. */
static double subtraction_error(const struct experiment *experiment, const double charges[NR_SIDES])
{
	return hypot((charges[SIDE_NEW] - charges[SIDE_BASE]) * experiment->cost_error,
		     fmin(charges[SIDE_BASE], charges[SIDE_NEW]) * experiment->cost_gap);
}

/* Only what is suspect on the slower side can have made it so. */
static double suspect_part(const double value[NR_SIDES], const double suspect[NR_SIDES])
{
	if (value[SIDE_BASE] == value[SIDE_NEW])
		return fmax(suspect[SIDE_BASE], suspect[SIDE_NEW]);
	return suspect[value[SIDE_NEW] > value[SIDE_BASE] ? SIDE_NEW : SIDE_BASE];
}

double noise_sigmas(size_t nr_rivals)
{
	return sqrt(2 * log((double)nr_rivals / FALSE_ALARMS));
}

double noise_function_margin(const struct experiment *experiment, const struct typical *typical,
			     double drift, size_t nr_rivals)
{
	double sigmas = noise_sigmas(nr_rivals);
	double sigma = fmax(typical->between_runs, typical->within_runs);

	if (experiment->samples)
		return sigmas * sample_noise_deviation(experiment, typical, 1);
	sigma = fmax(sigma * difference_scale(experiment),
		     drift * noise_raw_time(experiment, typical));
	return hypot(sigmas * sigma, subtraction_error(experiment, typical->charges)) +
	       suspect_part(typical->self, typical->suspect);
}

struct sum sum_start(const struct experiment *experiment)
{
	memset(experiment->deviations, 0, experiment_size(experiment) * sizeof(double));
	return (struct sum){};
}

void sum_add(struct sum *sum, const struct experiment *experiment, const struct observation *runs)
{
	struct typical typical;
	size_t run = 0;

	noise_summarize(experiment, runs, &typical);
	sum->variance.chance += typical.within_runs * typical.within_runs;
	if (experiment->samples) {
		struct variance own = sample_noise_variance(experiment, &typical, 1);

		sum->variance.chance += own.chance;
		sum->variance.lasting += own.lasting;
	}
	for_each_side(side) {
		sum->value[side] += typical.self[side];
		sum->suspect[side] += typical.suspect[side];
		sum->charges[side] += typical.charges[side];
		for (size_t i = 0; i < experiment->nr_runs[side]; i++, run++) {
			double deviation = runs[run].self - typical.self[side];

			experiment->deviations[run] +=
				copysign(fmin(fabs(deviation), typical.stray_limit), deviation);
		}
	}
}

static double pooled_squares(const struct experiment *experiment)
{
	double squares[NR_SIDES] = {};

	for_each_side(side) {
		const double *deviations = experiment->deviations +
					   experiment_first(experiment, side);
		size_t count = experiment->nr_runs[side];
		double mean = 0;

		for (size_t i = 0; i < count; i++)
			mean += deviations[i] / (double)count;
		for (size_t i = 0; i < count; i++)
			squares[side] += (deviations[i] - mean) * (deviations[i] - mean);
	}
	return squares[SIDE_BASE] + squares[SIDE_NEW];
}

static struct estimate estimate_samples(const struct sum *sum, const struct sample_noise *noise)
{
	double deviation = hypot(sqrt(sum->variance.chance + sum->variance.lasting),
				 noise->scale_error * sum->value[SIDE_NEW]);

	return (struct estimate){
		.value = { sum->value[SIDE_BASE], sum->value[SIDE_NEW] },
		.margin = STATS_NORMAL_95 * deviation,
		.least_margin = STATS_NORMAL_95 * sqrt(sum->variance.lasting),
	};
}

struct estimate sum_estimate(const struct sum *sum, const struct experiment *experiment)
{
	size_t freedom = experiment_size(experiment) - 2;
	double chance = STATS_NORMAL_95 * sqrt(sum->variance.chance);

	if (experiment->samples)
		return estimate_samples(sum, experiment->samples);
	if (freedom) {
		double sigma = sqrt(pooled_squares(experiment) / (double)freedom);

		chance = fmax(chance, stats_student_95(freedom) * sigma);
	}
	return (struct estimate){
		.value = { sum->value[SIDE_BASE], sum->value[SIDE_NEW] },
		.margin = hypot(chance * difference_scale(experiment),
				subtraction_error(experiment, sum->charges)) +
			  fmax(sum->suspect[SIDE_BASE], sum->suspect[SIDE_NEW]),
		.least_margin = subtraction_error(experiment, sum->charges),
	};
}
