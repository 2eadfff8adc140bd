// SPDX-License-Identifier: GPL-2.0-only
#include "util/distribution.h"

#include <errno.h>
#include <math.h>

#include "util/compiler.h"
#include "util/containers/array.h"

/*
 * Octave 0 holds the values below STEPS. Each later one holds a power of two, cut into STEPS equal
 * steps, so the middle of a step is within 1 / (2 * STEPS) of any value in it.
 */
#define STEP_BITS 6
#define STEPS (1U << STEP_BITS)

void moments_add(struct moments *moments, int64_t ns)
{
	uint64_t value = max(ns, 0);

	moments->min_ns = moments->count ? min(moments->min_ns, value) : value;
	moments->max_ns = max(moments->max_ns, value);
	moments->signed_sum_ns += ns;
	moments->count++;
}

static uint64_t round_ns(double ns)
{
	if (ns >= (double)INT64_MAX)
		return INT64_MAX;
	return ns > 0 ? ns + 0.5 : 0;
}

uint64_t moments_sum(const struct moments *moments)
{
	return round_ns(moments->signed_sum_ns);
}

uint64_t moments_mean(const struct moments *moments)
{
	return moments->count ? round_ns(moments->signed_sum_ns / moments->count) : 0;
}

int distribution_add(struct distribution *distribution, int64_t ns)
{
	uint64_t value = max(ns, 0);
	unsigned int octave = value < STEPS ? 0 : 64 - STEP_BITS - __builtin_clzll(value);
	unsigned int step = octave ? (value >> (octave - 1)) - STEPS : value;
	uint64_t **counts;

	if (array_reserve(&distribution->octaves, &distribution->nr_octaves, octave + 1))
		return -ENOMEM;
	counts = &distribution->octaves[octave];
	if (!*counts)
		*counts = calloc(STEPS, sizeof(**counts));
	if (!*counts)
		return -ENOMEM;
	(*counts)[step]++;
	moments_add(&distribution->moments, ns);
	return 0;
}

static uint64_t middle_of(unsigned int octave, unsigned int step)
{
	uint64_t width = octave ? 1ULL << (octave - 1) : 0;

	return octave ? (STEPS + step) * width + width / 2 : step;
}

uint64_t distribution_percentile(const struct distribution *distribution, double percent)
{
	const struct moments *moments = &distribution->moments;
	uint64_t rank = ceil((double)moments->count * percent / 100), seen = 0;

	if (rank <= 1)
		return moments->min_ns;
	for (size_t octave = 0; rank < moments->count && octave < distribution->nr_octaves;
	     octave++) {
		const uint64_t *counts = distribution->octaves[octave];

		for (unsigned int step = 0; counts && step < STEPS; step++) {
			seen += counts[step];
			if (seen >= rank)
				return min(max(middle_of(octave, step), moments->min_ns),
					   moments->max_ns);
		}
	}
	return moments->max_ns;
}

void distribution_clear(struct distribution *distribution)
{
	for (size_t i = 0; i < distribution->nr_octaves; i++)
		free(distribution->octaves[i]);
	free(distribution->octaves);
	*distribution = (struct distribution){};
}
