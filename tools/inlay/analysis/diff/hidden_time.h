/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The time of an inlined function is hidden in its caller's. Where only one side inlines it, this
 * moves its time to the caller on the other side too.
 */
#ifndef INLAY_ANALYSIS_DIFF_HIDDEN_TIME_H
#define INLAY_ANALYSIS_DIFF_HIDDEN_TIME_H

#include "analysis/diff/match.h"

/* Completes the nodes, moves self times to their owners, and fills in the presence. */
int hidden_time_move(struct stack_match *match, const struct series pair[NR_SIDES],
		     bool same_build);

#endif
