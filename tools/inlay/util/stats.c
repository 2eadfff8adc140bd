// SPDX-License-Identifier: GPL-2.0-only
#include "util/stats.h"

#include "util/compiler.h"
#include "util/containers/array.h"

static int order_values(const void *a, const void *b)
{
	return compare(*(const double *)a, *(const double *)b);
}

void stats_sort(double *values, size_t count)
{
	array_sort(values, count, sizeof(*values), order_values);
}

double stats_quantile(const double *sorted, size_t count, double fraction)
{
	double place = fraction * (double)(count - 1);
	size_t below = (size_t)place;

	if (below + 1 >= count)
		return sorted[count - 1];
	return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}

double stats_median(double *values, size_t count)
{
	stats_sort(values, count);
	return stats_quantile(values, count, 0.5);
}

double stats_student_95(size_t freedom)
{
	double x = 1 / (double)freedom;

	if (freedom <= 2)
		return freedom == 1 ? 12.706 : 4.303;
	/* Fisher's expansion, which is within 0.2% from here on. */
	return STATS_NORMAL_95 + x * (2.3723 + x * (2.8225 + x * (2.5558 + x * 1.5895)));
}
