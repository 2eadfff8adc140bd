// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/browse/diff_tree.h"

#include <errno.h>
#include <math.h>

/* The figures of a typical run have fractions. */
#define SCALE 1000

static void add_metric(struct metric_set *metrics, struct metric metric)
{
	for (int i = 0; i < NR_DIFF_FIGURES; i++)
		metrics->items[metrics->count++] = metric;
}

static void add_figures(struct metric_value *values, const double sides[NR_SIDES], bool changed)
{
	int64_t base = llround(sides[SIDE_BASE] * SCALE), new = llround(sides[SIDE_NEW] * SCALE);

	values[DIFF_BASE].self += base;
	values[DIFF_NEW].self += new;
	values[DIFF_CERTAIN].self += changed ? new - base : 0;
}

int diff_tree_new(const struct comparison *comparison, struct tree **ret)
{
	const struct stack_match *match = &comparison->match;
	struct tree_node **copies __cleanup(memory_release) = calloc(match->nr_nodes,
								     sizeof(*copies));
	struct tree *tree __cleanup(tree_release) = NULL;
	struct metric_set metrics = {};
	int err;

	add_metric(&metrics, comparison->config.metric);
	if (comparison->config.metric.unit != UNIT_CALLS && comparison->calls[SIDE_NEW] > 0)
		add_metric(&metrics, METRIC_CALLS);
	if (!copies || tree_new(&(struct tree_config){}, &metrics, &tree))
		return -ENOMEM;
	tree->scale = SCALE;
	copies[0] = tree->top;
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];
		const struct row *row = comparison->row_of[node->identity->id];
		struct stack_figures *stack = &comparison->stacks[i];

		copies[i] = tree_child(tree, copies[node->parent->id], node->identity->function,
				       match_node_kind(node), NULL);
		if (!copies[i])
			return -ENOMEM;
		copies[i]->data = stack;
		add_figures(copies[i]->values, stack->self, stack->self_changed);
		if (metrics.count > NR_DIFF_FIGURES)
			add_figures(copies[i]->values + NR_DIFF_FIGURES, stack->calls,
				    row && row->calls_changed);
	}
	err = tree_finish(tree);
	if (!err)
		*ret = take(tree);
	return err;
}
