// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as folded stacks with two counts, base then new. */
#include <errno.h>
#include <math.h>

#include "analysis/diff/stacks.h"
#include "output/diff/diff.h"
#include "output/export/folded.h"

/* Counts have up to three decimals. */
#define SCALE 1000

static int add_result(struct tree *tree, const struct result *result)
{
	const struct stack_match *match = &result->comparison.match;
	double(*counts)[NR_SIDES] __cleanup(memory_release) = calloc(match->nr_nodes,
								     sizeof(*counts));
	struct tree_node **copies __cleanup(memory_release) = calloc(match->nr_nodes,
								     sizeof(*copies));
	const struct function *benchmark = function_named(result->name ?: "");
	int err = counts && copies && benchmark ? stacks_clamp(&result->comparison, counts) :
						  -ENOMEM;

	if (err)
		return err;
	copies[0] = result->name ? tree_child(tree, tree->top, benchmark, FRAME_MARKER, NULL) :
				   tree->top;
	if (!copies[0])
		return -ENOMEM;
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		copies[i] = tree_child(tree, copies[node->parent->id], node->identity->function,
				       match_node_kind(node), NULL);
		if (!copies[i])
			return -ENOMEM;
		for_each_side(side)
			copies[i]->values[side].self = llround(counts[i][side] * SCALE);
	}
	return 0;
}

int diff_write_folded(struct writer *out, const struct diff_report *report)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err;

	if (tree_new(&(struct tree_config){}, &(struct metric_set){ .count = NR_SIDES }, &tree))
		return -ENOMEM;
	tree->scale = SCALE;
	for (size_t i = 0; i < report->count; i++) {
		err = report->results[i].refusal ? 0 : add_result(tree, &report->results[i]);
		if (err)
			return err;
	}
	err = tree_finish(tree);
	if (err)
		return err;
	return folded_write(out, tree, true);
}
