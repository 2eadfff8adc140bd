// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/reverse.h"

#include <errno.h>

#include "util/containers/array.h"

/* One stack, on the way from its innermost frame to the top. */
struct climb {
	const struct tree_node *at, *innermost;
	uint32_t depth; /* of the reversed node that @at belongs to */
};

/* Stacks that have reached the top come first. */
static int order_climbs(const void *left, const void *right)
{
	const struct tree_node *a = ((const struct climb *)left)->at;
	const struct tree_node *b = ((const struct climb *)right)->at;

	if (!a->parent || !b->parent)
		return compare(a->depth, b->depth);
	return tree_order_frames(a, b);
}

/* How many of the @count climbs belong to the same reversed node as the first. */
static size_t count_alike(const struct climb *climbs, size_t count)
{
	size_t nr_alike = 1;

	while (nr_alike < count && climbs[nr_alike].depth == climbs->depth &&
	       !order_climbs(climbs, &climbs[nr_alike]))
		nr_alike++;
	return nr_alike;
}

/* Sums the climbs of one node, and moves them on to its children, in order. */
static struct reversed_node advance(const struct tree *tree, struct climb *climbs, size_t count)
{
	struct reversed_node node = { .function = climbs->at->function,
				      .kind = climbs->at->kind,
				      .depth = climbs->depth };
	bool sorted = true;

	for (struct climb *climb = climbs; climb < climbs + count; climb++) {
		node.flags |= climb->at->flags;
		node.calls += climb->innermost->nr_frames;
		climb->at = climb->at->parent;
		climb->depth++;
		for_each_metric(m, &tree->metrics) {
			int64_t self = climb->innermost->values[m].self;

			node.values[m].total += self;
			node.values[m].self += climb->at->parent ? 0 : self;
		}
		if (climb > climbs && order_climbs(climb - 1, climb) > 0)
			sorted = false;
	}
	if (!sorted)
		array_sort(climbs, count, sizeof(*climbs), order_climbs);
	return node;
}

/* Returns how many stacks there are. */
static size_t start(const struct tree *tree, struct climb *climbs, struct reversed_node *top)
{
	size_t count = 0;

	*top = (struct reversed_node){ .function = tree->top->function, .kind = tree->top->kind };
	for (size_t i = 1; i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];

		if (!tree_has_self(tree, node))
			continue;
		climbs[count++] = (struct climb){ node, node, 1 };
		for_each_metric(m, &tree->metrics)
			top->values[m].total += node->values[m].self;
	}
	array_sort(climbs, count, sizeof(*climbs), order_climbs);
	return count;
}

/* The climbs from @next on are always in the order of the nodes that are still to be visited. */
int tree_walk_reversed(const struct tree *tree,
		       int (*visit)(const struct reversed_node *node, void *context), void *context,
		       size_t *nr_skipped)
{
	struct climb *climbs __cleanup(memory_release) = calloc(tree->nr_nodes, sizeof(*climbs));
	struct reversed_node node;
	struct climb *next, *end;
	int ret;

	if (!climbs)
		return -ENOMEM;
	end = climbs + start(tree, climbs, &node);
	ret = visit(&node, context);
	for (next = climbs; ret >= 0 && next < end;) {
		size_t count;

		if (!next->at->parent) {
			next++;
			continue;
		}
		count = count_alike(next, end - next);
		node = advance(tree, next, count);
		if (!node.values[tree->metrics.weight].total) {
			next += count;
			continue;
		}
		ret = visit(&node, context);
		if (ret == REVERSE_UNWANTED && count == 1)
			*nr_skipped += next++->at->depth;
	}
	return min(ret, 0);
}
