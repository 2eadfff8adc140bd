/* SPDX-License-Identifier: GPL-2.0-only */
/* Reduces the tree of one trace to a run. */
#ifndef INLAY_ANALYSIS_DIFF_COLLECT_H
#define INLAY_ANALYSIS_DIFF_COLLECT_H

#include "analysis/diff/series.h"
#include "analysis/profile/tree.h"

/* Wraps a tree's sink, to learn each stack's symbol and the scatter of its calls. */
struct collector {
	struct sink sink;
	struct tree *tree;
};

void collector_init(struct collector *collector, struct tree *tree);

/*
 * Fills in @run's stacks from a finished @tree, which a collector or folded text has filled, and
 * adds the code of its functions to @side. @symbols may be NULL.
 */
int collect_run(struct diff_side *side, struct run *run, const struct tree *tree,
		struct symbols *symbols);

#endif
