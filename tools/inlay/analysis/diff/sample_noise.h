/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How far a function's samples can differ between two sides that run the same code. There are three
 * causes. Samples fall at random. Runs differ by more than that. And a series of runs shares one
 * state of the machine, which favours some functions, however many runs there are.
 */
#ifndef INLAY_ANALYSIS_DIFF_SAMPLE_NOISE_H
#define INLAY_ANALYSIS_DIFF_SAMPLE_NOISE_H

#include "analysis/diff/experiment.h"

struct sample_noise {
	double grain[NR_SIDES]; /* what one sample adds to a mean of that side's runs */
	double dispersion; /* the usual function's variance over the runs, if that of chance is 1 */
	double unevenness; /* how far the usual function strays between sides, as a share of itself */
	double stray; /* how far any function does besides, however small it is */
	double scale_error; /* how far all of NEW may be off against BASE, as a share */
};

/* Fills in the means of @runs, and how they scatter. */
void sample_noise_summarize(const struct experiment *experiment, const struct observation *runs,
			    struct typical *ret);
/* That of the difference of the means, once the one of NEW is divided by @drift. */
struct variance sample_noise_variance(const struct experiment *experiment,
				      const struct typical *typical, double drift);
/* The standard deviation of the same, for a function that is judged alone. */
double sample_noise_deviation(const struct experiment *experiment, const struct typical *typical,
			      double drift);
/* The difference in such deviations. */
double sample_noise_score(const struct experiment *experiment, const struct typical *typical,
			  double drift);

#endif
