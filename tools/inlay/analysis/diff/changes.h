/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells each function's change from noise, and ranks them. */
#ifndef INLAY_ANALYSIS_DIFF_CHANGES_H
#define INLAY_ANALYSIS_DIFF_CHANGES_H

#include "analysis/diff/comparison.h"

/* Fills in the rest of each row but its path, sorts the rows, and sums them by origin. */
int changes_judge(struct comparison *comparison);

#endif
