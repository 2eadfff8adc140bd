/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Raises a tree's negative values to zero without adding to its total. They occur where a trace
 * gives a call less time than its callees, and in a diff, which subtracts the tracer's cost in full.
 */
#ifndef INLAY_ANALYSIS_PROFILE_CLAMP_H
#define INLAY_ANALYSIS_PROFILE_CLAMP_H

#include "analysis/profile/tree.h"

/*
 * @tree must be finished. In each metric, a deficit is taken from the nearest relatives that have
 * some to give, in proportion to what they have. So:
 *
 * - without negative sums, nothing changes;
 * - the total stays the signed total, or is 0 if that is negative;
 * - a stack of traced functions, summed over roots, added frames and positions, gets the same
 *   time whichever of those the tree tells apart;
 * - under each root it gets the same time with added frames as without.
 */
int tree_clamp(struct tree *tree);

#endif
