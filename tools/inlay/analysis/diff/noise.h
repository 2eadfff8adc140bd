/* SPDX-License-Identifier: GPL-2.0-only */
/* Medians over runs, and how far apart those of two sides can be by chance. */
#ifndef INLAY_ANALYSIS_DIFF_NOISE_H
#define INLAY_ANALYSIS_DIFF_NOISE_H

#include <math.h>

#include "analysis/diff/series.h"

/* What one run shows of a stack, of a function, or of a measure of the whole. */
struct observation {
	double self;
	double variance;
	double calls;
	double charges; /* how many times the tracer's cost was part of the time */
};

struct sample_noise;

/* Observations come in arrays: one for each run of BASE, then one for each run of NEW. */
struct experiment {
	size_t nr_runs[NR_SIDES];
	double resolution; /* medians are rounded to this, so that what is printed adds up */
	double cost; /* what was subtracted for each charge; 0 if nothing was */
	double cost_error; /* how far off that may be, on both sides alike */
	double cost_gap; /* how far off on one side but not on the other */
	const struct sample_noise *samples; /* if set, means take the place of medians */
	double *scratch, *deviations; /* each has room for a value of each run */
};

static inline size_t experiment_size(const struct experiment *experiment)
{
	return experiment->nr_runs[SIDE_BASE] + experiment->nr_runs[SIDE_NEW];
}

/* Where the runs of @side start in such an array. */
static inline size_t experiment_first(const struct experiment *experiment, enum diff_side side)
{
	return side == SIDE_BASE ? 0 : experiment->nr_runs[SIDE_BASE];
}

double experiment_round(const struct experiment *experiment, double value);

/* Two values. By chance alone they differ by less than the margin, 19 times in 20. */
struct estimate {
	double value[NR_SIDES];
	double margin;
	double least_margin; /* of a sum: what would be left of the margin after any number of runs */
};

static inline double estimate_delta(const struct estimate *estimate)
{
	return estimate->value[SIDE_NEW] - estimate->value[SIDE_BASE];
}

static inline bool estimate_differs(const struct estimate *estimate)
{
	return fabs(estimate_delta(estimate)) > estimate->margin;
}

/*
 * Whether more was subtracted for the tracer than there was. No share of such a base means anything,
 * and a fall to well below zero is no gain.
 */
static inline bool estimate_is_overdrawn(const struct estimate *estimate)
{
	return estimate->value[SIDE_BASE] < 0 || estimate->value[SIDE_NEW] < -estimate->margin;
}

/* The medians of the runs' observations. */
struct typical {
	double self[NR_SIDES], calls[NR_SIDES], charges[NR_SIDES];
	double spread[NR_SIDES]; /* of self: the median distance from the median */
	double calls_spread; /* the greatest distance from the median */
	double between_runs; /* the standard deviation of self, judging by the runs */
	double within_runs; /* the same, judging by the calls in a run */
	double stray_limit; /* a run further than this from the median had an accident */
	double suspect[NR_SIDES]; /* how much of self may be accidents that struck most runs */
	double chi_squared, freedom; /* of samples: how the runs scatter, against Poisson counts */
};

struct variance {
	double chance; /* more runs would lessen it */
	double lasting;
};

void noise_summarize(const struct experiment *experiment, const struct observation *runs,
		     struct typical *ret);
/* The time that the clock saw, on the mean side. Noise is a share of this, not of what is left. */
double noise_raw_time(const struct experiment *experiment, const struct typical *typical);
/* None of @nr_rivals normal values should lie this many deviations out by chance. */
double noise_sigmas(size_t nr_rivals);
/*
 * The margin for one of @nr_rivals functions: wide enough that none of them should pass it by
 * chance. @drift is the standard deviation of a difference, as a share of the raw time.
 */
double noise_function_margin(const struct experiment *experiment, const struct typical *typical,
			     double drift, size_t nr_rivals);

/* A sum of medians. Its terms may rise and fall together, as they do when a machine is busy. */
struct sum {
	double value[NR_SIDES], charges[NR_SIDES], suspect[NR_SIDES];
	struct variance variance;
};

/* An experiment has one sum at a time, which keeps each run's deviation in it. */
struct sum sum_start(const struct experiment *experiment);
void sum_add(struct sum *sum, const struct experiment *experiment, const struct observation *runs);
struct estimate sum_estimate(const struct sum *sum, const struct experiment *experiment);

#endif
