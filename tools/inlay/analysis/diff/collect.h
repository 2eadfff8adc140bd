/* SPDX-License-Identifier: GPL-2.0-only */
/* Reduces the tree of one trace to a run. */
#ifndef INLAY_ANALYSIS_DIFF_COLLECT_H
#define INLAY_ANALYSIS_DIFF_COLLECT_H

#include "analysis/diff/series.h"
#include "analysis/profile/tree.h"

/* Before a trace fills @tree: has it note each stack's symbol and the scatter of its calls. */
void collect_observe(struct tree *tree);
/*
 * Fills in @run's stacks from the weight of a finished @tree, and adds the code of its
 * functions to @series. @symbols may be NULL.
 */
int collect_run(struct series *series, struct diff_run *run, const struct tree *tree,
		struct symbols *symbols);

#endif
