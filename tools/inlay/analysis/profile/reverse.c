// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/reverse.h"

#include <errno.h>

#include "util/containers/array.h"

/* One stack, on the way from its innermost frame to the top. */
struct cursor {
	const struct tree_node *at;
	int64_t weight;
	uint64_t calls;
	uint32_t depth; /* of the reversed node that @at belongs to */
};

/* Stacks that have reached the top come first. */
static int order_cursors(const void *left, const void *right)
{
	const struct tree_node *a = ((const struct cursor *)left)->at;
	const struct tree_node *b = ((const struct cursor *)right)->at;

	if (!a->parent || !b->parent)
		return compare(a->depth, b->depth);
	return tree_order_frames(a, b);
}

/* How many of the @count cursors belong to the same reversed node as the first. */
static size_t count_alike(const struct cursor *cursors, size_t count)
{
	size_t nr_alike = 1;

	while (nr_alike < count && cursors[nr_alike].depth == cursors->depth &&
	       !order_cursors(cursors, &cursors[nr_alike]))
		nr_alike++;
	return nr_alike;
}

/* Sums the cursors of one node, and moves them on to its children, in order. */
static struct reversed_node advance(struct cursor *cursors, size_t count)
{
	struct reversed_node node = { .function = cursors->at->function,
				      .kind = cursors->at->kind,
				      .depth = cursors->depth };
	bool sorted = true;

	for (struct cursor *cursor = cursors; cursor < cursors + count; cursor++) {
		node.flags |= cursor->at->flags;
		node.calls += cursor->calls;
		node.total += cursor->weight;
		cursor->at = cursor->at->parent;
		cursor->depth++;
		if (!cursor->at->parent)
			node.self += cursor->weight;
		if (cursor > cursors && order_cursors(cursor - 1, cursor) > 0)
			sorted = false;
	}
	if (!sorted)
		array_sort(cursors, count, sizeof(*cursors), order_cursors);
	return node;
}

/* Returns how many stacks there are. */
static size_t start(const struct tree *tree, struct cursor *cursors, struct reversed_node *top)
{
	size_t count = 0;

	*top = (struct reversed_node){ .function = tree->top->function, .kind = tree->top->kind };
	for (size_t i = 1; i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];

		if (!node->self_ns && !(node->kind == FRAME_TRACED && node->calls))
			continue;
		cursors[count++] = (struct cursor){ node, tree_self(tree, node), node->calls, 1 };
		top->total += tree_self(tree, node);
	}
	array_sort(cursors, count, sizeof(*cursors), order_cursors);
	return count;
}

/* The cursors from @next on are always in the order of the nodes that are still to be visited. */
int tree_walk_reversed(const struct tree *tree,
		       int (*visit)(const struct reversed_node *node, void *context), void *context,
		       size_t *nr_skipped)
{
	struct cursor *cursors __cleanup(memory_release) = calloc(tree->nr_nodes, sizeof(*cursors));
	struct reversed_node node;
	struct cursor *next, *end;
	int ret;

	if (!cursors)
		return -ENOMEM;
	end = cursors + start(tree, cursors, &node);
	ret = visit(&node, context);
	for (next = cursors; ret >= 0 && next < end;) {
		size_t count;

		if (!next->at->parent) {
			next++;
			continue;
		}
		count = count_alike(next, end - next);
		node = advance(next, count);
		if (!node.total) {
			next += count;
			continue;
		}
		ret = visit(&node, context);
		if (ret == REVERSE_UNWANTED && count == 1)
			*nr_skipped += next++->at->depth;
	}
	return min(ret, 0);
}
