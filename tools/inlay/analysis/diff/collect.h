/* SPDX-License-Identifier: GPL-2.0-only */
/* Reduces the tree of one trace, or of its samples, to a run. */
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

/* Samples that only go into a run's stats: those under "[irq]", and those of idle CPUs, as sleep. */
struct set_apart {
	bool irqs, idle;
};

/* The same as collect_run(), for a tree of samples. */
int collect_samples(struct series *series, struct diff_run *run, const struct tree *tree,
		    struct symbols *symbols, struct set_apart apart);
/* Fills in @run's traced functions from the @tree of a trace. */
int collect_calls(struct diff_run *run, const struct tree *tree);

#endif
