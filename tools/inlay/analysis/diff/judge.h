/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells each function's change from noise, and ranks them. */
#ifndef INLAY_ANALYSIS_DIFF_JUDGE_H
#define INLAY_ANALYSIS_DIFF_JUDGE_H

#include "analysis/diff/comparison.h"

/* The rows need their series and typical values, and the total must be known. */
int judge_rows(struct comparison *comparison);
int judge_origins(struct comparison *comparison);

#endif
