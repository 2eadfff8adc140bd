/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns stacks around, so that they merge from the innermost frame. Reversed stacks share little,
 * and a tree of them would grow with the square of their depth. So it is walked, and never built.
 */
#ifndef INLAY_ANALYSIS_PROFILE_REVERSE_H
#define INLAY_ANALYSIS_PROFILE_REVERSE_H

#include "analysis/profile/tree.h"

/* A function, when reached through one chain of callers. */
struct reversed_node {
	const struct function *function; /* the outermost of those callers */
	enum frame_kind kind;
	unsigned int flags; /* enum frame_flags */
	uint32_t depth; /* 0 for the top, 1 for the function itself */
	uint64_t calls; /* of the function */
	/* By metric. The total is its self value; self is the part that has no further caller. */
	struct metric_value values[MAX_METRICS];
};

/* What visit() returns for a node that is of no use, like all under it. */
#define REVERSE_UNWANTED 1

/*
 * Visits the nodes that have weight, in the order of a sorted tree. @tree is finished. visit()
 * returns 0, REVERSE_UNWANTED, or a negative errno that ends the walk. Each node under an unwanted
 * one is either visited or counted in *@nr_skipped.
 */
int tree_walk_reversed(const struct tree *tree,
		       int (*visit)(const struct reversed_node *node, void *context), void *context,
		       size_t *nr_skipped);

#endif
