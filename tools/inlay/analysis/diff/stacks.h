/* SPDX-License-Identifier: GPL-2.0-only */
/* Shares out each function's figures among its stacks, so that every output adds up alike. */
#ifndef INLAY_ANALYSIS_DIFF_STACKS_H
#define INLAY_ANALYSIS_DIFF_STACKS_H

#include "analysis/diff/comparison.h"
#include "analysis/profile/tree.h"

/* Fills in the stacks, the totals, and each row's path. The rows must have been judged. */
int stacks_judge(struct comparison *comparison);
/* Adds the stacks under @root, without negative values. @tree has a metric for each side. */
int stacks_add_to_tree(const struct comparison *comparison, struct tree *tree,
		       struct tree_node *root);

#endif
