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

/* For normal values: their standard deviation over their median distance from the median. */
#define STATS_SIGMA_PER_MAD 1.4826
/* 90% and 95% of normal values lie within so many standard deviations of their mean. */
#define STATS_NORMAL_90 1.644854
#define STATS_NORMAL_95 1.959964
/* The latter when the deviation is itself estimated, with @freedom degrees of freedom, at least 1. */
double stats_student_95(size_t freedom);

#endif
