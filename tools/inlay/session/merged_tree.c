// SPDX-License-Identifier: GPL-2.0-only
#include "session/merged_tree.h"

#include "analysis/tree/merge.h"
#include "analysis/tree/overlay.h"
#include "analysis/tree/run_order.h"
#include "session/join.h"
#include "session/samples.h"
#include "session/stacks.h"
#include "util/log.h"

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

/* Leaves *@tree as it is if no sample fell into it. */
static int take_sampled_times(struct session *session, const struct tree_config *config,
			      struct tree **tree)
{
	struct tree *stacks __cleanup(tree_release) = NULL;
	struct tree *samples __cleanup(tree_release) = NULL;
	const char *mismatch = join_find_mismatch(session);
	struct tree *joined;
	int err = samples_read_tree(session, config, &stacks);

	if (!err)
		err = tree_merge_roots(stacks, &session->options->selection.graph, &samples);
	if (err)
		return err;
	if (!samples->top->first_child && !session->options->sample) {
		log_note("no sample fell into these calls, so the times are the trace's");
		return 0;
	}
	err = tree_overlay(*tree, samples, &joined);
	if (err)
		return err;
	tree_free(*tree);
	*tree = joined;
	session->sampled = true;
	if (mismatch)
		log_warning("the calls and the times may not be of the same work: %s", mismatch);
	return 0;
}

int merged_tree_read(struct session *session, const struct tree_config *config, struct tree **ret)
{
	struct tree *stacks __cleanup(tree_release) = NULL;
	struct tree *tree __cleanup(tree_release) = NULL;
	bool joins = join_is_possible(session, config);
	int err;

	if (joins)
		session->sampled = false;
	err = read_in_order(session, config, &stacks);
	if (!err)
		err = tree_merge_roots(stacks, &session->options->selection.graph, &tree);
	if (!err && joins)
		err = take_sampled_times(session, config, &tree);
	if (err)
		return err;
	*ret = take(tree);
	return 0;
}
