/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides which functions must be compared together with their callers. */
#ifndef INLAY_ANALYSIS_DIFF_FOLD_H
#define INLAY_ANALYSIS_DIFF_FOLD_H

#include "analysis/diff/match.h"

/* Sets each node's inlined, folded and owner, moves self times to owners, and fills in presence. */
int fold_hidden_time(struct match *match, const struct diff_side sides[NR_SIDES], bool same_build);

#endif
