/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts a tree down to the lines that fit on a page. Documentation/inlay-tree.rst has the rules. */
#ifndef INLAY_ANALYSIS_TREE_DIGEST_H
#define INLAY_ANALYSIS_TREE_DIGEST_H

#include "analysis/profile/tree.h"

/* Figures are in the tree's weight. Over all lines, self and hidden add up to the whole. */
struct digest_line {
	const struct tree_node *first, *last; /* a chain of wrappers, or one node */
	unsigned int depth; /* in lines */
	bool only_child, last_child; /* among the lines under its parent's */

	int64_t self; /* of the chain's nodes */
	int64_t hidden; /* of the nodes under them that have no line */
	uint64_t nr_hidden; /* those nodes */
	int64_t interrupts; /* the part of the hidden weight that is theirs */
	size_t repeats; /* the line, from 1, that shows the same callees as the last node has; or 0 */
};

/* Depth first, in the order of the tree's siblings. A zeroed digest is empty. */
struct digest {
	struct digest_line *lines;
	size_t count, capacity;
};

/* @tree is finished. With @max_lines of 0, every node gets a line. Returns 0 or -ENOMEM. */
int digest_make(struct digest *digest, const struct tree *tree, size_t max_lines);
void digest_clear(struct digest *digest);

#endif
