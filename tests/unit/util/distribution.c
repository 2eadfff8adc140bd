// SPDX-License-Identifier: GPL-2.0-only
#include "util/distribution.h"

#include <math.h>

#include "support/tap.h"
#include "util/containers/array.h"

static int64_t draw_small(uint64_t *seed)
{
	return next_random(seed) % 200;
}

static int64_t draw_any_size(uint64_t *seed)
{
	unsigned int shift = 1 + next_random(seed) % 63;

	return next_random(seed) >> shift;
}

static int64_t draw_with_tail(uint64_t *seed)
{
	return next_random(seed) % 50 ? 1024 + next_random(seed) % 32 : next_random(seed) % 9000000;
}

static int64_t draw_around_zero(uint64_t *seed)
{
	return (int64_t)(next_random(seed) % 2000) - 700;
}

static int order_values(const void *a, const void *b)
{
	return compare(*(const int64_t *)a, *(const int64_t *)b);
}

/* The largest relative error among all percentiles of @count values. */
static double worst_error(int64_t (*draw)(uint64_t *), size_t count, uint64_t seed)
{
	struct distribution distribution __cleanup(distribution_clear) = {};
	int64_t *values __cleanup(memory_release) = must(calloc(count, sizeof(*values)));
	double worst = 0;

	for (size_t i = 0; i < count; i++) {
		values[i] = draw(&seed);
		if (distribution_add(&distribution, values[i]))
			return INFINITY;
	}
	array_sort(values, count, sizeof(*values), order_values);
	for (unsigned int percent = 1; percent <= 100; percent++) {
		size_t rank = ceil((double)count * percent / 100);
		double exact = max(values[rank - 1], 0);
		double error = fabs(distribution_percentile(&distribution, percent) - exact);

		worst = max(worst, error / fmax(exact, 1));
	}
	return worst;
}

static void check_percentiles(int64_t (*draw)(uint64_t *), const char *name)
{
	double worst = 0;

	for (size_t count = 1; count < 100000; count += count / 2 + 1)
		worst = max(worst, worst_error(draw, count, count));
	ok(worst <= 1.0 / 128, "percentiles of %s are off by at most 1/128 (%.3f%%)", name,
	   100 * worst);
}

static void check_moments(void)
{
	struct moments moments = {};

	is_int(moments_mean(&moments), 0, "the mean of nothing is 0");
	moments_add(&moments, -30);
	is_int(moments_sum(&moments), 0, "a negative sum is 0");
	moments_add(&moments, 50);
	is_int(moments_mean(&moments), 10, "the mean is clamped once, not for each value");
	is_int(moments.min_ns, 0, "a negative minimum is 0");
	is_int(moments.max_ns, 50, "the maximum is exact");
}

int main(void)
{
	check_percentiles(draw_small, "small values");
	check_percentiles(draw_any_size, "values of any size");
	check_percentiles(draw_with_tail, "a peak with a tail");
	check_percentiles(draw_around_zero, "values around zero");
	check_moments();
	return done_testing();
}
