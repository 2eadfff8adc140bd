// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/tree/merge.h"

#include <errno.h>

#include "analysis/tree/run_order.h"
#include "trace/pattern.h"

static bool matches(const struct strlist *patterns, const struct tree_node *node)
{
	const struct function *function = node->function;

	return node->kind != FRAME_MARKER &&
	       (any_pattern_matches(patterns, function->name, function->module) ||
		any_pattern_matches(patterns, function->source_name, function->module));
}

static int new_like(const struct tree *model, struct tree **ret)
{
	int err = tree_new(&model->config, &model->metrics, ret);

	if (!err)
		(*ret)->scale = model->scale;
	return err;
}

/* Adds @from and all under it to @parent. @roots is NULL once one of them has been passed. */
static int graft(struct tree *tree, struct tree_node *parent, struct tree_node *from,
		 const struct strlist *roots)
{
	struct tree_node *node = parent;

	if (roots && from->kind != FRAME_MARKER &&
	    (tree_has_self(tree, from) || matches(roots, from)))
		roots = NULL;
	if (from->parent && (!roots || from->kind == FRAME_MARKER)) {
		node = tree_child(tree, parent, from->function, from->kind, &from->called_at);
		if (!node)
			return -ENOMEM;
		tree_count_frames(node, from->nr_frames, from->flags);
	}
	for_each_metric(m, &tree->metrics)
		node->values[m].self += from->values[m].self;
	from->data = node;

	for (struct tree_node *child = from->first_child; child; child = child->next_sibling) {
		if (graft(tree, node, child, roots))
			return -ENOMEM;
	}
	return node == parent ? 0 : run_order_note(tree, node);
}

int tree_merge_roots(struct tree *stacks, const struct strlist *roots, struct tree **ret)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err;

	if (new_like(stacks, &tree) ||
	    graft(tree, tree->top, stacks->top, roots->count ? roots : NULL))
		return -ENOMEM;
	err = tree_finish(tree);
	if (err)
		return err;
	run_order_apply(tree);
	*ret = take(tree);
	return 0;
}

static int add_callers(struct tree *tree, const struct tree_node *callee)
{
	struct tree_node *node = tree->top;
	const struct position *site = NULL;

	for (const struct tree_node *from = callee; from->parent; from = from->parent) {
		/* Here a node's position is the line at which it makes the call. */
		node = tree_child(tree, node, from->function, from->kind, site);
		if (!node)
			return -ENOMEM;
		node->flags |= from->flags & FRAME_INFERRED;
		node->nr_frames += callee->nr_frames;
		site = &from->called_at;
	}
	for_each_metric(m, &tree->metrics)
		node->values[m].self += callee->values[m].total;
	return 0;
}

static int find_callees(struct tree *tree, const struct tree_node *from,
			const struct strlist *patterns)
{
	if (matches(patterns, from))
		return add_callers(tree, from);
	for (const struct tree_node *child = from->first_child; child;
	     child = child->next_sibling) {
		if (find_callees(tree, child, patterns))
			return -ENOMEM;
	}
	return 0;
}

struct weighed_node {
	int64_t total;
	struct tree_node *node;
};

static int greatest_first(const void *left, const void *right)
{
	const struct weighed_node *a = left, *b = right;

	return compare(b->total, a->total) ?: compare(a->node->id, b->node->id);
}

static int order_by_weight(struct tree *tree)
{
	struct weighed_node *all __cleanup(memory_release) = calloc(tree->nr_nodes, sizeof(*all));

	if (!all)
		return -ENOMEM;
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		all[i] = (struct weighed_node){ tree_weight(tree, tree->nodes[i]).total,
						tree->nodes[i] };
		tree->nodes[i]->first_child = NULL;
	}
	array_sort(all, tree->nr_nodes, sizeof(*all), greatest_first);
	for (size_t i = tree->nr_nodes; i--;) {
		struct tree_node *node = all[i].node;

		if (node->parent) {
			node->next_sibling = node->parent->first_child;
			node->parent->first_child = node;
		}
	}
	return 0;
}

int tree_of_callers(const struct tree *tree, const char *pattern, struct tree **ret)
{
	struct tree *callers __cleanup(tree_release) = NULL;
	const struct strlist patterns = { &pattern, 1 };
	int err;

	if (new_like(tree, &callers) || find_callees(callers, tree->top, &patterns))
		return -ENOMEM;
	err = tree_finish(callers);
	if (err)
		return err;
	if (order_by_weight(callers))
		return -ENOMEM;
	*ret = take(callers);
	return 0;
}
