/* SPDX-License-Identifier: GPL-2.0-only */
/* The rest: the sampled functions that rose or fell together, against which the others changed. */
#ifndef INLAY_ANALYSIS_DIFF_REST_H
#define INLAY_ANALYSIS_DIFF_REST_H

#include "analysis/diff/comparison.h"

struct rest {
	bool found; /* else too few functions have samples to tell which are the rest */
	double ratio; /* of its time in NEW to that in BASE */
	double error; /* the standard deviation of that, as a share of it */
	double unevenness; /* as the busy functions show it */
};

/*
 * Also sets each row's stands_apart, and the dispersion and the unevenness of the samples' noise.
 * @stalls is how many times as often NEW was held up in ways that leave no samples.
 */
int rest_find(struct comparison *comparison, double stalls, struct rest *ret);
/* The unevenness to reckon with, if the machine was @drift times as slow for NEW. */
double rest_unevenness(const struct rest *rest, double drift, double stalls);

#endif
