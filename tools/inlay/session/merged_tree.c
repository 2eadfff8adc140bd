// SPDX-License-Identifier: GPL-2.0-only
#include "session/merged_tree.h"

#include "analysis/tree/merge.h"
#include "analysis/tree/overlay.h"
#include "analysis/tree/run_order.h"
#include "session/join.h"
#include "session/samples.h"
#include "session/stacks.h"
#include "util/log.h"

/* In this file, @details may be NULL. */
static int read_in_order(struct session *session, const struct tree_config *config,
			 struct tree_details *details, struct tree **ret)
{
	int err;

	/* Folded text has its roots, and only a --root that was given deserves the warning. */
	if (session->source->info.format == FORMAT_FOLDED && config->root == ROOT_NONE)
		return stacks_read(session, &(struct tree_config){ .root = ROOT_COMM }, ret);
	if (session->source->info.format == FORMAT_FOLDED || session->sampled)
		return stacks_read(session, config, ret);
	if (tree_new(config, NULL, ret))
		return -ENOMEM;
	run_order_observe(*ret);
	if (details)
		call_log_init(&details->calls, *ret, details->max_frames);
	err = stacks_fill_through(session, *ret, details ? &details->calls.sink : &(*ret)->sink);
	if (!err)
		run_order_apply(*ret);
	return err;
}

/*
 * Leaves *@tree as it is if no sample fell into it. Else the nodes of @calls, from which it was
 * merged, follow it into the new one.
 */
static int take_sampled_times(struct session *session, struct tree *calls,
			      struct tree_details *details, struct tree **tree)
{
	struct tree *stacks __cleanup(tree_release) = NULL;
	struct tree *samples __cleanup(tree_release) = NULL;
	const char *mismatch = join_find_mismatch(session);
	struct tree *joined;
	int err = samples_read_tree(session, &calls->config, &stacks);

	if (!err)
		err = tree_merge_roots(stacks, &session->options->selection.graph, &samples);
	if (err)
		return err;
	if (!samples->top->first_child) {
		log_note("no sample fell into these calls, so the times are the trace's");
		return 0;
	}
	if (details && line_profile_init(&details->lines, stacks))
		return -ENOMEM;
	err = tree_overlay(*tree, samples, details, &joined);
	if (err)
		return err;
	for (size_t i = 0; i < calls->nr_nodes; i++)
		calls->nodes[i]->data = ((struct tree_node *)calls->nodes[i]->data)->data;
	tree_free(*tree);
	*tree = joined;
	session->sampled = true;
	if (mismatch)
		log_warning("the calls and the times may not be of the same work: %s", mismatch);
	return 0;
}

/* What tree_merge_roots() would give without roots, but with no copy. */
static struct tree *merge_nothing(struct tree *stacks)
{
	for (size_t i = 0; i < stacks->nr_nodes; i++)
		stacks->nodes[i]->data = stacks->nodes[i];
	return stacks;
}

static int read_merged(struct session *session, const struct tree_config *config,
		       struct tree_details *details, struct tree **ret)
{
	struct tree *stacks __cleanup(tree_release) = NULL;
	struct tree *tree __cleanup(tree_release) = NULL;
	bool joins = join_is_possible(session, config) && !session->options->sample;
	int err;

	err = read_in_order(session, config, details, &stacks);
	if (!err && details && session->sampled)
		err = line_profile_init(&details->lines, stacks);
	if (!err && (joins || session->options->selection.graph.count))
		err = tree_merge_roots(stacks, &session->options->selection.graph, &tree);
	else if (!err)
		tree = merge_nothing(take(stacks));
	if (!err && joins)
		err = take_sampled_times(session, stacks, details, &tree);
	if (!err && details && details->calls.stacks)
		err = call_log_finish(&details->calls, tree);
	if (err)
		return err;
	*ret = take(tree);
	return 0;
}

int merged_tree_read(struct session *session, const struct tree_config *config, struct tree **ret)
{
	return read_merged(session, config, NULL, ret);
}

int merged_tree_read_details(struct session *session, const struct tree_config *config,
			     struct tree_details *details, struct tree **ret)
{
	struct tree_config by_line = *config;

	by_line.positions = by_line.lines = true;
	return read_merged(session, &by_line, details, ret);
}

void tree_details_clear(struct tree_details *details)
{
	call_log_clear(&details->calls);
	line_profile_clear(&details->lines);
}
