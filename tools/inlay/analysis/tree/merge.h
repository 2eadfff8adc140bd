/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the trees that inlay tree and inlay browse show, out of a finished tree of stacks. */
#ifndef INLAY_ANALYSIS_TREE_MERGE_H
#define INLAY_ANALYSIS_TREE_MERGE_H

#include "analysis/profile/tree.h"
#include "util/containers/array.h"

/*
 * Merges all calls of the functions that match @roots, whoever made them: the added frames above
 * them go. Siblings keep the order that they have in @stacks. The result is finished. The data of
 * each node of @stacks becomes the node that it went into.
 */
int tree_merge_roots(struct tree *stacks, const struct strlist *roots, struct tree **ret);
/*
 * The inverted tree: the functions that match @pattern, with their callers as children, the greatest
 * first. A node has the totals and the calls of the function when it is reached through that chain of
 * callers. A call inside another call that matches counts as part of that one.
 */
int tree_of_callers(const struct tree *tree, const char *pattern, struct tree **ret);

#endif
