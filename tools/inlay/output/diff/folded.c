// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as folded stacks with two counts, base then new. */
#include <errno.h>

#include "analysis/diff/stacks.h"
#include "output/diff/diff.h"
#include "output/export/folded.h"

/* Counts have up to three decimals. */
#define SCALE 1000

static int add_result(struct tree *tree, const struct result *result)
{
	struct tree_node *root = tree->top;

	if (result->name) {
		const struct function *benchmark = function_named(result->name);

		root = benchmark ? tree_child(tree, root, benchmark, FRAME_MARKER, NULL) : NULL;
	}
	return root ? stacks_add_to_tree(&result->comparison, tree, root) : -ENOMEM;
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
