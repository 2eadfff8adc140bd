/* SPDX-License-Identifier: GPL-2.0-only */
/* Medians over runs, and how far apart those of two sides can be by chance. */
#ifndef INLAY_ANALYSIS_DIFF_NOISE_H
#define INLAY_ANALYSIS_DIFF_NOISE_H

#include "analysis/diff/experiment.h"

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
