/* SPDX-License-Identifier: GPL-2.0-only */
/* Shares out each function's figures among its stacks, so that every output adds up alike. */
#ifndef INLAY_ANALYSIS_DIFF_STACKS_H
#define INLAY_ANALYSIS_DIFF_STACKS_H

#include "analysis/diff/comparison.h"

/* Fills in the stacks, the totals, and each row's path. The rows must have been judged. */
int stacks_judge(struct comparison *comparison);
/* Sets each node's self values in @ret, with the negative ones clamped as in a tree. */
int stacks_clamp(const struct comparison *comparison, double (*ret)[NR_SIDES]);

#endif
