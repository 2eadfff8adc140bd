// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/reverse.h"

#include <errno.h>

static int add_reversed(struct tree *reversed, const struct tree_node *innermost, int64_t weight)
{
	struct tree_node *copy = reversed->top;

	for (const struct tree_node *node = innermost; node->parent; node = node->parent) {
		copy = tree_child(reversed, copy, node->function, node->kind);
		if (!copy)
			return -ENOMEM;
		copy->calls += innermost->calls;
		copy->flags |= node->flags;
	}
	copy->signed_self_ns += weight;
	return 0;
}

int tree_reverse(const struct tree *tree, struct tree **ret)
{
	struct tree *reversed __cleanup(tree_release) = NULL;
	int err = tree_new(&(struct tree_config){}, &reversed);

	for (size_t i = 1; !err && i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];

		if (node->kind == FRAME_TRACED ? node->calls || node->self_ns : node->self_ns)
			err = add_reversed(reversed, node, tree_self(tree, node));
	}
	if (err)
		return err;
	tree_sort(reversed);
	*ret = take(reversed);
	return 0;
}
