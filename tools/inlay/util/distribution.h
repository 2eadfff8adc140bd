/* SPDX-License-Identifier: GPL-2.0-only */
/* Durations, in memory that does not grow with their number. A zeroed distribution is empty. */
#ifndef INLAY_UTIL_DISTRIBUTION_H
#define INLAY_UTIL_DISTRIBUTION_H

#include <stddef.h>
#include <stdint.h>

/* Exact figures. A negative duration counts as 0, but in the sum, where that would add a bias. */
struct moments {
	uint64_t count;
	uint64_t min_ns, max_ns;
	double signed_sum_ns;
};

struct distribution {
	struct moments moments;
	uint64_t **octaves; /* at most 58 arrays of 64 counts; NULL where all are 0 */
	size_t nr_octaves;
};

void moments_add(struct moments *moments, int64_t ns);
/* Both are rounded, never negative, and 0 without durations. */
uint64_t moments_sum(const struct moments *moments);
uint64_t moments_mean(const struct moments *moments);

/* Returns 0 or -ENOMEM. */
int distribution_add(struct distribution *distribution, int64_t ns);
/* The least duration that @percent of all do not exceed, to within 1/128 of it. 0 if empty. */
uint64_t distribution_percentile(const struct distribution *distribution, double percent);
/* Leaves it empty. Usable as a guard. */
void distribution_clear(struct distribution *distribution);

#endif
