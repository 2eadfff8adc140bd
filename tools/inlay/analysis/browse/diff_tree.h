/* SPDX-License-Identifier: GPL-2.0-only */
/* A comparison as a tree whose figures all add up, so that its stacks can be grouped at will. */
#ifndef INLAY_ANALYSIS_BROWSE_DIFF_TREE_H
#define INLAY_ANALYSIS_BROWSE_DIFF_TREE_H

#include "analysis/diff/comparison.h"
#include "analysis/profile/tree.h"

/* The tree has these metrics for what was compared, and again for the calls if it has any. */
enum diff_figure {
	DIFF_BASE,
	DIFF_NEW,
	DIFF_CERTAIN, /* the change in the functions that changed by more than the noise */
	NR_DIFF_FIGURES
};

/* The result is finished, and borrows from @comparison. Returns 0 or a negative errno. */
int diff_tree_new(const struct comparison *comparison, struct tree **ret);

static inline enum stack_mark diff_tree_mark(const struct tree_node *node)
{
	return ((const struct stack_figures *)node->data)->mark;
}

#endif
