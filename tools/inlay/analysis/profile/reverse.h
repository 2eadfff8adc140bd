/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns stacks around, so that they merge from the innermost frame. */
#ifndef INLAY_ANALYSIS_PROFILE_REVERSE_H
#define INLAY_ANALYSIS_PROFILE_REVERSE_H

#include "analysis/profile/tree.h"

/*
 * Makes a sorted tree from a finished one. A node's total is the self weight of its stack's first
 * function when reached through that chain of callers, and its calls are that function's calls.
 * The weight, whichever it is, stands in the fields for time.
 */
int tree_reverse(const struct tree *tree, struct tree **ret);

#endif
