// SPDX-License-Identifier: GPL-2.0-only
/* The confidence interval of a difference of medians holds the truth as often as it says. */
#include <math.h>

#include "analysis/diff/noise.h"
#include "support/tap.h"

#define NR_TRIALS 2000
#define MAX_RUNS 20

static uint64_t seed = 1;

static double normal(void)
{
	double sum = -6;

	for (int i = 0; i < 12; i++)
		sum += (double)(next_random(&seed) % 1000000) / 1e6;
	return sum;
}

static double skewed(void)
{
	return exp(normal() / 2);
}

/* How often, in percent, sides that are @shift apart differ by more than the margin. */
static double count_alarms(size_t nr_runs, double (*noise)(void), double shift)
{
	double scratch[2 * MAX_RUNS], deviations[2 * MAX_RUNS];
	struct experiment experiment = {
		{ nr_runs, nr_runs }, 0.001, .scratch = scratch, .deviations = deviations
	};
	int alarms = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++) {
		struct observation runs[2 * MAX_RUNS] = {};
		struct sum sum = sum_start(&experiment);
		struct estimate estimate;

		for (size_t i = 0; i < 2 * nr_runs; i++)
			runs[i].self = 100 + noise() + (i < nr_runs ? 0 : shift);
		sum_add(&sum, &experiment, runs);
		estimate = sum_estimate(&sum, &experiment);
		alarms += fabs(estimate_delta(&estimate)) > estimate.margin;
	}
	return 100.0 * alarms / NR_TRIALS;
}

int main(void)
{
	static const size_t sizes[] = { 2, 3, 5, MAX_RUNS };
	double found;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		double even = count_alarms(sizes[i], normal, 0);
		double uneven = count_alarms(sizes[i], skewed, 0);

		/* 5%, and what so many trials may add to it. */
		ok(even < 6.5 && uneven < 6.5,
		   "%zu runs: %.1f%% false alarms, %.1f%% in skewed noise", sizes[i], even, uneven);
	}
	found = count_alarms(5, normal, 3);
	ok(found > 85, "5 runs find a change of 3 standard deviations (%.0f%%)", found);
	return done_testing();
}
