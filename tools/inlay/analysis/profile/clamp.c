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
	NR_DISTINCTIONS,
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
	tree->top->total_ns = max(tree->top->signed_total_ns, 0);
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		struct tree_node *node = tree->nodes[i], *child;
		struct pot pot = { .amount = node->total_ns };

		pot_claim(&pot, node->signed_self_ns);
		for (child = node->first_child; child; child = child->next_sibling)
			pot_claim(&pot, child->signed_total_ns);

		node->self_ns = pot_pay(&pot, node->signed_self_ns);
		for (child = node->first_child; child; child = child->next_sibling)
			child->total_ns = pot_pay(&pot, child->signed_total_ns);
	}
}

static bool is_merged_into_parent(const struct tree_node *node, enum distinction given_up)
{
	if (given_up == BY_ADDED_FRAMES)
		return node->kind == FRAME_INLINE || node->kind == FRAME_UNTRACED;
	return given_up == BY_ROOT && node->is_root;
}

/* Fills @coarse from @fine, and notes in @images what became of each node. */
static int merge(const struct tree *fine, enum distinction given_up, struct tree *coarse,
		 struct tree_node **images)
{
	images[0] = coarse->top;
	coarse->top->signed_self_ns = fine->top->signed_self_ns;
	for (size_t i = 1; i < fine->nr_nodes; i++) {
		const struct tree_node *node = fine->nodes[i];
		struct tree_node *image = images[node->parent->id];

		if (!is_merged_into_parent(node, given_up)) {
			const struct function *name = function_named(node->function->name);

			image = name ? tree_child(coarse, image, name, node->kind) : NULL;
			if (!image)
				return -ENOMEM;
			image->is_root = node->is_root;
		}
		image->signed_self_ns += node->signed_self_ns;
		images[i] = image;
	}
	tree_sort(coarse);
	return 0;
}

static int share_out(const struct tree *coarse, struct tree_node *const *images, struct tree *fine)
{
	struct pot *pots __cleanup(memory_release) = calloc(coarse->nr_nodes, sizeof(*pots));

	if (!pots)
		return -ENOMEM;
	for (size_t i = 0; i < coarse->nr_nodes; i++)
		pots[i].amount = coarse->nodes[i]->self_ns;
	for (size_t i = 0; i < fine->nr_nodes; i++)
		pot_claim(&pots[images[i]->id], fine->nodes[i]->signed_self_ns);
	for (size_t i = 0; i < fine->nr_nodes; i++) {
		struct tree_node *node = fine->nodes[i];

		node->self_ns = pot_pay(&pots[images[i]->id], node->signed_self_ns);
	}
	return 0;
}

/* Sets each node's self_ns. */
static int clamp_from(struct tree *tree, enum distinction next)
{
	struct tree_node **images __cleanup(memory_release) = NULL;
	struct tree *coarse __cleanup(tree_release) = NULL;
	int err;

	if (next == NR_DISTINCTIONS) {
		clamp_subtrees(tree);
		return 0;
	}

	images = calloc(tree->nr_nodes, sizeof(*images));
	if (!images || tree_new(&(struct tree_config){}, &coarse))
		return -ENOMEM;
	err = merge(tree, next, coarse, images) ?: clamp_from(coarse, next + 1);
	return err ?: share_out(coarse, images, tree);
}

int tree_clamp(struct tree *tree)
{
	int err = clamp_from(tree, BY_PLACE);

	if (err)
		return err;
	for (size_t i = 0; i < tree->nr_nodes; i++)
		tree->nodes[i]->total_ns = tree->nodes[i]->self_ns;
	for (size_t i = tree->nr_nodes - 1; i > 0; i--)
		tree->nodes[i]->parent->total_ns += tree->nodes[i]->total_ns;
	return 0;
}
