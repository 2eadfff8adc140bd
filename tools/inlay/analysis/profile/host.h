/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the machine code that a node of the tree is part of. */
#ifndef INLAY_ANALYSIS_PROFILE_HOST_H
#define INLAY_ANALYSIS_PROFILE_HOST_H

#include "analysis/profile/tree.h"

/* The top and the roots are not. */
static inline bool tree_is_frame(const struct tree_node *node)
{
	return node->parent && !node->is_root;
}

/* What @node is inlined into, or else itself. A stack that starts inlined gives its first frame. */
static inline const struct tree_node *tree_host(const struct tree_node *node)
{
	while (node->kind == FRAME_INLINE && tree_is_frame(node->parent))
		node = node->parent;
	return node;
}

#endif
