/* SPDX-License-Identifier: GPL-2.0-only */
/* What the runs of both sides show of one thing, and what is typical of them. */
#ifndef INLAY_ANALYSIS_DIFF_EXPERIMENT_H
#define INLAY_ANALYSIS_DIFF_EXPERIMENT_H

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

static inline double experiment_round(const struct experiment *experiment, double value)
{
	return round(value / experiment->resolution) * experiment->resolution;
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

#endif
