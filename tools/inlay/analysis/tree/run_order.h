/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts the children of each node of a tree into the order in which they ran. */
#ifndef INLAY_ANALYSIS_TREE_RUN_ORDER_H
#define INLAY_ANALYSIS_TREE_RUN_ORDER_H

#include "analysis/profile/tree.h"

/*
 * Notes that a call of @node has ended. A node that is new goes behind the siblings that ran before
 * it in the same call of their parent. Takes the data of @tree's nodes. Returns 0 or -ENOMEM.
 */
int run_order_note(struct tree *tree, struct tree_node *node);
/* Lets the sink of the empty @tree do that for every frame. */
void run_order_observe(struct tree *tree);
/* Links the siblings of the finished @tree in that order. Those that were never noted go last. */
void run_order_apply(struct tree *tree);

#endif
