/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives sampled functions the calls that a trace of the same work counted. */
#ifndef INLAY_ANALYSIS_DIFF_TRACED_CALLS_H
#define INLAY_ANALYSIS_DIFF_TRACED_CALLS_H

#include "analysis/diff/comparison.h"

/* Sets the calls of the rows' runs, the comparison's calls, and its work_ratio, from their means. */
int traced_calls_join(struct comparison *comparison);

#endif
