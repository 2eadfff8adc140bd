// SPDX-License-Identifier: GPL-2.0-only
#include "session/merged_tree.h"

#include "analysis/tree/merge.h"
#include "analysis/tree/run_order.h"
#include "session/stacks.h"

static int read_in_order(struct session *session, const struct tree_config *config,
			 struct tree **ret)
{
	int err;

	if (session->source->info.format == FORMAT_FOLDED || session->sampled)
		return stacks_read(session, config, ret);
	if (tree_new(config, NULL, ret))
		return -ENOMEM;
	run_order_observe(*ret);
	err = stacks_fill(session, *ret);
	if (!err)
		run_order_apply(*ret);
	return err;
}

int merged_tree_read(struct session *session, const struct tree_config *config, struct tree **ret)
{
	struct tree *stacks __cleanup(tree_release) = NULL;
	int err = read_in_order(session, config, &stacks);

	if (err)
		return err;
	return tree_merge_roots(stacks, &session->options->selection.graph, ret);
}
