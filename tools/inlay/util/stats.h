/* SPDX-License-Identifier: GPL-2.0-only */
/* Statistics of small samples. */
#ifndef INLAY_UTIL_STATS_H
#define INLAY_UTIL_STATS_H

#include <stddef.h>

void stats_sort(double *values, size_t count);
/* Interpolates between neighbours. @count must not be 0. */
double stats_quantile(const double *sorted, size_t count, double fraction);
/* Sorts @values. */
double stats_median(double *values, size_t count);

#endif
