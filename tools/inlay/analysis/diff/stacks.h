/* SPDX-License-Identifier: GPL-2.0-only */
/* Shares out each function's figures among its stacks, so that every output adds up alike. */
#ifndef INLAY_ANALYSIS_DIFF_STACKS_H
#define INLAY_ANALYSIS_DIFF_STACKS_H

#include "analysis/diff/comparison.h"

/* Fills in the stacks, the totals, and each row's path. The rows need their typical values. */
int stacks_share_out(struct comparison *comparison);

#endif
