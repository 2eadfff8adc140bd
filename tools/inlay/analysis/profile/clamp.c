// SPDX-License-Identifier: GPL-2.0-only
/*
 * The result must not depend on how finely the tree tells stacks apart. So the tree is merged, one
 * distinction at a time, down to the stacks of traced names that all views of a trace share. Those
 * are clamped, and each then shares its time out among the nodes that were merged into it.
 */
#include "analysis/profile/clamp.h"

#include <errno.h>

/* In the order they are given up. */
enum distinction {
	BY_PLACE, /* where a function is defined and called */
	BY_ADDED_FRAMES,
	BY_ROOT,
};

/* An amount to be divided among claims, of which only the positive ones count. */
struct pot {
	int64_t amount, claimed;
	int64_t served, paid;
};

static void pot_claim(struct pot *pot, int64_t claim)
{
	pot->claimed += max(claim, 0);
}

/* Rounds the running sum, not each share, so that the shares add up to the amount exactly. */
static int64_t pot_pay(struct pot *pot, int64_t claim)
{
	int64_t before = pot->paid;

	if (claim <= 0)
		return 0;
	if (pot->amount == pot->claimed)
		return claim;
	pot->served += claim;
	pot->paid = pot->amount;
	if (pot->served < pot->claimed) {
		double part = (double)pot->served / (double)pot->claimed;

		pot->paid = min(pot->paid, (int64_t)(part * (double)pot->amount));
	}
	return pot->paid - before;
}

/* From the top down, each node divides its total between itself and its children. */
static void clamp_subtrees(struct tree *tree)
{
	tree->top->values->total = max(tree->top->values->total, 0);
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		struct tree_node *node = tree->nodes[i], *child;
		struct pot pot = { .amount = node->values->total };

		pot_claim(&pot, node->values->self);
		for (child = node->first_child; child; child = child->next_sibling)
			pot_claim(&pot, child->values->total);

		node->values->self = pot_pay(&pot, node->values->self);
		for (child = node->first_child; child; child = child->next_sibling)
			child->values->total = pot_pay(&pot, child->values->total);
	}
}

static bool is_merged_into_parent(const struct tree_node *node, enum distinction given_up)
{
	if (given_up == BY_ADDED_FRAMES)
		return node->kind == FRAME_INLINE || node->kind == FRAME_UNTRACED;
	return given_up == BY_ROOT && node->root_of;
}

/* Fills @coarse, which has one metric, from @fine, and notes in @images what became of each node. */
static int merge(const struct tree *fine, unsigned int metric, enum distinction given_up,
		 struct tree *coarse, struct tree_node **images)
{
	for (size_t i = 0; i < fine->nr_nodes; i++) {
		const struct tree_node *node = fine->nodes[i];
		struct tree_node *image = i ? images[node->parent->id] : coarse->top;

		if (i && !is_merged_into_parent(node, given_up)) {
			const struct function *name = function_named(node->function->name);

			image = name ? tree_child(coarse, image, name, node->kind, NULL) : NULL;
			if (!image)
				return -ENOMEM;
			image->root_of = node->root_of;
		}
		image->values->self += node->values[metric].self;
		images[i] = image;
	}
	return tree_finish(coarse);
}

/* Sets each node's self value in @metric. */
static int clamp_from(struct tree *fine, unsigned int metric, enum distinction next)
{
	struct tree_node **images __cleanup(memory_release) = calloc(fine->nr_nodes,
								     sizeof(*images));
	struct pot *pots __cleanup(memory_release) = calloc(fine->nr_nodes, sizeof(*pots));
	struct metric_set one = { .items = { fine->metrics.items[metric] }, .count = 1 };
	struct tree *coarse __cleanup(tree_release) = NULL;

	if (!images || !pots || tree_new(&(struct tree_config){}, &one, &coarse) ||
	    merge(fine, metric, next, coarse, images))
		return -ENOMEM;
	if (next == BY_ROOT)
		clamp_subtrees(coarse);
	else if (clamp_from(coarse, 0, next + 1))
		return -ENOMEM;

	for (size_t i = 0; i < fine->nr_nodes; i++) {
		pots[images[i]->id].amount = images[i]->values->self;
		pot_claim(&pots[images[i]->id], fine->nodes[i]->values[metric].self);
	}
	for (size_t i = 0; i < fine->nr_nodes; i++) {
		int64_t *self = &fine->nodes[i]->values[metric].self;

		*self = pot_pay(&pots[images[i]->id], *self);
	}
	return 0;
}

int tree_clamp(struct tree *tree)
{
	for_each_metric(m, &tree->metrics) {
		size_t i = 0;

		while (i < tree->nr_nodes && tree->nodes[i]->values[m].self >= 0)
			i++;
		if (i == tree->nr_nodes)
			continue;
		if (clamp_from(tree, m, BY_PLACE))
			return -ENOMEM;
		tree_sum(tree);
	}
	return 0;
}
