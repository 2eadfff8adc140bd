/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a function is compiled anew, its samples may fall to other ones among the functions that are
 * inlined into it, though it takes as long as before.
 */
#ifndef INLAY_ANALYSIS_DIFF_MOVED_SAMPLES_H
#define INLAY_ANALYSIS_DIFF_MOVED_SAMPLES_H

#include "analysis/diff/comparison.h"

/* Sets "moved" in each row whose difference the code around it does not share. */
int moved_samples_mark(struct comparison *comparison);

#endif
