/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums samples into a tree of stacks. */
#ifndef INLAY_ANALYSIS_PROFILE_TREE_SAMPLES_H
#define INLAY_ANALYSIS_PROFILE_TREE_SAMPLES_H

#include "analysis/profile/tree.h"
#include "stacks/stack.h"

/* The place of the metric that counts the samples of the first counter. */
#define SAMPLED_COUNT 0

struct sample_tree {
	struct sample_sink sink;
	struct tree *tree; /* the caller's to finish and to free */

	/* Private. */
	const struct sampling *sampling;
	int time, counters[MAX_COUNTERS]; /* the places of their metrics, or -1 */
};

/*
 * The metrics are the samples, the time if they tell it, and each counter that is no clock.
 * @sampling must outlive @summer. Returns 0, -ENOMEM, or -ENOENT if no metric is @config's weight.
 */
int sample_tree_init(struct sample_tree *summer, const struct tree_config *config,
		     const struct sampling *sampling);

#endif
