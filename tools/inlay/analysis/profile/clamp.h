/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Clamps a tree's times at zero without adding any. Once the tracer's cost is subtracted, noise
 * leaves many small sums negative, and raising each to zero would inflate the total.
 */
#ifndef INLAY_ANALYSIS_PROFILE_CLAMP_H
#define INLAY_ANALYSIS_PROFILE_CLAMP_H

#include "analysis/profile/tree.h"

/*
 * Sets self_ns and total_ns in a sorted tree. A deficit is taken from the nearest relatives that
 * have time to give, in proportion to what they have. So:
 *
 * - without negative sums, nothing changes;
 * - the total stays the signed total, or is 0 if that is negative;
 * - a stack of traced functions, summed over roots, added frames and positions, gets the same
 *   time whichever of those the tree tells apart;
 * - under each root it gets the same time with added frames as without.
 */
int tree_clamp(struct tree *tree);

#endif
