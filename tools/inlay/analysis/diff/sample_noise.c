// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/sample_noise.h"

#include "util/stats.h"

/* Beside a function's own scatter, that of the usual function counts as so many more runs. */
#define USUAL_FREEDOM 4

void sample_noise_summarize(const struct experiment *experiment, const struct observation *runs,
			    struct typical *ret)
{
	*ret = (struct typical){};
	for_each_side(side) {
		const struct observation *own = runs + experiment_first(experiment, side);
		size_t count = experiment->nr_runs[side];
		double mean = 0, squares = 0;

		for (size_t i = 0; i < count; i++)
			mean += own[i].self / (double)count;
		for (size_t i = 0; i < count; i++) {
			experiment->scratch[i] = fabs(own[i].self - mean);
			squares += (own[i].self - mean) * (own[i].self - mean);
		}
		ret->self[side] = experiment_round(experiment, mean);
		ret->spread[side] = stats_median(experiment->scratch, count);
		if (mean <= 0)
			continue;
		ret->chi_squared += squares /
				    (mean * experiment->samples->grain[side] * (double)count);
		ret->freedom += (double)count - 1;
	}
}

/* How far the runs' variance is sure to lie above the usual one, if that of chance is 1. */
static double sure_excess(const struct sample_noise *noise, const struct typical *typical)
{
	double spread, most;

	if (!typical->freedom)
		return 0;
	/* The 95th percentile of chi-squared, after Wilson and Hilferty. */
	spread = 2 / (9 * typical->freedom);
	most = typical->freedom * pow(1 - spread + STATS_NORMAL_90 * sqrt(spread), 3);
	return fmax(typical->chi_squared / most - noise->dispersion, 0);
}

struct variance sample_noise_variance(const struct experiment *experiment,
				      const struct typical *typical, double drift)
{
	const struct sample_noise *noise = experiment->samples;
	double base = typical->self[SIDE_BASE], new = typical->self[SIDE_NEW] / drift;
	double base_grain = noise->grain[SIDE_BASE], new_grain = noise->grain[SIDE_NEW] / drift;
	/* If nothing changed, the samples of both sides are Poisson counts of one rate. */
	double poisson = base * new_grain + new *base_grain;
	double dispersion = (typical->chi_squared + USUAL_FREEDOM * noise->dispersion) /
			    (typical->freedom + USUAL_FREEDOM);
	double nr_runs = (double)experiment_size(experiment) / NR_SIDES;
	/* The machine multiplies a function's time, and so cannot make much of next to nothing. */
	double likeness = poisson ? 4 * base * new / ((base + new) * (base + new)) : 0;

	return (struct variance){
		.chance = poisson * fmax(dispersion, noise->dispersion),
		/* What makes a function's runs differ may outlast a run, and so is not averaged out. */
		.lasting = noise->unevenness * noise->unevenness * base * new +
			   likeness *poisson *sure_excess(noise, typical) * (nr_runs - 1),
	};
}

double sample_noise_deviation(const struct experiment *experiment, const struct typical *typical,
			      double drift)
{
	const struct sample_noise *noise = experiment->samples;
	struct variance variance = sample_noise_variance(experiment, typical, drift);
	double scale = noise->scale_error *
		       fmin(typical->self[SIDE_BASE], typical->self[SIDE_NEW] / drift);

	return sqrt(variance.chance + variance.lasting + noise->stray * noise->stray +
		    scale * scale);
}

double sample_noise_score(const struct experiment *experiment, const struct typical *typical,
			  double drift)
{
	double delta = typical->self[SIDE_NEW] / drift - typical->self[SIDE_BASE];

	return delta ? delta / sample_noise_deviation(experiment, typical, drift) : 0;
}
