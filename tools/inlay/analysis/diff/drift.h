/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes the speed of the machine out of sampled runs, so that what is left is change. */
#ifndef INLAY_ANALYSIS_DIFF_DRIFT_H
#define INLAY_ANALYSIS_DIFF_DRIFT_H

#include "analysis/diff/comparison.h"

/* Before the rows are made: scales the stacks of each run to the mean total of its side. */
int drift_level_runs(struct comparison *comparison);
/* Finds the drift, and divides the stacks and the rows of NEW by it. The rows need their means. */
int drift_remove(struct comparison *comparison);
/* The margin of the total, once the rows have their new means. */
void drift_bound_total(struct comparison *comparison);

#endif
