// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/tree/run_order.h"

#include <errno.h>

struct run_place {
	struct tree_node *node;
	struct run_place *next, *first_child;
	/* The furthest child that has run in the current call. A loop does not move it back. */
	struct run_place *reached;
	double rank; /* grows along the siblings; 0 until it has a place among them */
};

static struct run_place *place_of(struct tree *tree, struct tree_node *node)
{
	struct run_place *place = node->data;

	if (!place && (place = arena_alloc(&tree->arena, sizeof(*place)))) {
		place->node = node;
		node->data = place;
	}
	return place;
}

static void insert(struct run_place *parent, struct run_place *place)
{
	struct run_place **link = parent->reached ? &parent->reached->next : &parent->first_child;
	double before = parent->reached ? parent->reached->rank : 0, rank = 0;

	place->next = *link;
	*link = place;
	place->rank = place->next ? (before + place->next->rank) / 2 : before + 1;
	if (place->rank > before && (!place->next || place->rank < place->next->rank))
		return;
	/* The gap has been halved until no number fits. */
	for (place = parent->first_child; place; place = place->next)
		place->rank = ++rank;
}

int run_order_note(struct tree *tree, struct tree_node *node)
{
	struct run_place *place = place_of(tree, node), *parent = place_of(tree, node->parent);

	if (!place || !parent)
		return -ENOMEM;
	if (!place->rank)
		insert(parent, place);
	if (!parent->reached || place->rank > parent->reached->rank)
		parent->reached = place;
	place->reached = NULL;
	return 0;
}

static int note_frame(void *tree, struct tree_node *node, const struct frame *frame,
		      const struct frame_records *records)
{
	return run_order_note(tree, node);
}

void run_order_observe(struct tree *tree)
{
	tree->observe = note_frame;
	tree->observer = tree;
}

static void order_children(struct tree_node *parent, const struct run_place *first)
{
	struct tree_node *others = NULL, **link = &others;

	for (struct tree_node *child = parent->first_child; child; child = child->next_sibling) {
		const struct run_place *place = child->data;

		if (!place || !place->rank) {
			*link = child;
			link = &child->next_sibling;
		}
	}
	*link = NULL;

	link = &parent->first_child;
	for (const struct run_place *place = first; place; place = place->next) {
		*link = place->node;
		link = &place->node->next_sibling;
	}
	*link = others;
}

void run_order_apply(struct tree *tree)
{
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		const struct run_place *place = tree->nodes[i]->data;

		if (place)
			order_children(tree->nodes[i], place->first_child);
	}
}
