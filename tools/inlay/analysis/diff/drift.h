/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes the speed of the machine out of sampled runs, so that what is left is change. */
#ifndef INLAY_ANALYSIS_DIFF_DRIFT_H
#define INLAY_ANALYSIS_DIFF_DRIFT_H

#include "analysis/diff/comparison.h"

/*
 * For a comparison of samples that has just been built: finds the drift, divides the stacks and the
 * rows of NEW by it, and sums the rows.
 */
int drift_remove(struct comparison *comparison);

#endif
