// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/tree/overlay.h"

#include <errno.h>

#include "analysis/tree/run_order.h"
#include "trace/sample.h"

/* A sampled stack lacks a function that ended in a tail call, with the frames inlined into it. */
#define MAX_MISSING_FUNCTIONS 2

_Static_assert(MAX_METRICS >= MAX_COUNTERS + 4, "calls, samples, both times and the counters");

static int copy_calls(struct tree *tree, struct tree_node *node, struct tree_node *from)
{
	unsigned int last = tree->metrics.count - 1;

	from->data = node;
	tree_count_frames(node, from->nr_frames, from->flags);
	node->values[TRACED_CALLS].self = from->values[TRACED_CALLS].self;
	if (!tree->metrics.items[last].sampled)
		node->values[last].self = from->values[TRACED_TIME].self;
	for (struct tree_node *at = from->first_child; at; at = at->next_sibling) {
		struct tree_node *child = tree_child(tree, node, at->function, at->kind,
						     &at->called_at);

		if (!child || copy_calls(tree, child, at) || run_order_note(tree, child))
			return -ENOMEM;
	}
	return 0;
}

/* Samples cannot tell a traced function from an untraced one. */
static bool is_same_frame(const struct tree *tree, const struct tree_node *traced,
			  const struct tree_node *sampled)
{
	const struct position *a = &traced->called_at, *b = &sampled->called_at;

	return traced->function->source_name == sampled->function->source_name &&
	       traced->function->module == sampled->function->module &&
	       (traced->kind == FRAME_INLINE) == (sampled->kind == FRAME_INLINE) &&
	       (!tree->config.positions || !a->file || !b->file ||
		(a->file == b->file && a->line == b->line));
}

/* Counts the traced nodes for @sampled that lie under @parent, with at most @gap functions between. */
static unsigned int find_traced(const struct tree *tree, const struct tree_node *parent,
				const struct tree_node *sampled, int gap, struct tree_node **ret)
{
	unsigned int count = 0;

	for (struct tree_node *at = parent->first_child; at; at = at->next_sibling) {
		if (!at->nr_frames && at->kind != FRAME_MARKER)
			continue;
		if (is_same_frame(tree, at, sampled)) {
			*ret = at;
			count++;
		} else if (gap > 0) {
			count += find_traced(tree, at, sampled, gap - (at->kind != FRAME_INLINE),
					     ret);
		}
	}
	return count;
}

/* The one node that @sampled can be, or NULL. Only a real call is looked for further down. */
static struct tree_node *find_place(const struct tree *tree, const struct tree_node *parent,
				    const struct tree_node *sampled)
{
	int max_gap = sampled->kind == FRAME_TRACED ? MAX_MISSING_FUNCTIONS : 0;

	for (int gap = 0; gap <= max_gap; gap++) {
		struct tree_node *found;
		unsigned int count = find_traced(tree, parent, sampled, gap, &found);

		if (count)
			return count == 1 ? found : NULL;
	}
	return NULL;
}

struct overlay {
	struct tree *tree;
	const struct tree *samples;
	struct tree_node **added; /* by sampled node: the node that had to be made for it */
};

/* Adds the nodes that the frames after @above, down to @sampled, lack under @parent. */
static struct tree_node *add_frames(struct overlay *overlay, struct tree_node *parent,
				    const struct tree_node *above, const struct tree_node *sampled)
{
	struct tree_node *node;

	if (sampled == above)
		return parent;
	parent = add_frames(overlay, parent, above, sampled->parent);
	node = parent ? tree_child(overlay->tree, parent, sampled->function, sampled->kind,
				   &sampled->called_at) :
			NULL;
	if (node && !node->nr_frames)
		node->flags |= sampled->flags;
	overlay->added[sampled->id] = node;
	return node;
}

/*
 * @place is the node of @placed, the nearest frame above @sampled that the trace has too. The frames
 * between them get nodes only for samples that end there: the trace does not see entry code, say.
 * Returns 1 if the trace has @sampled or a frame under it, else 0, or -ENOMEM.
 */
static int add_samples(struct overlay *overlay, struct tree_node *place,
		       const struct tree_node *placed, const struct tree_node *sampled)
{
	struct tree_node *found = sampled->parent ? find_place(overlay->tree, place, sampled) :
						    NULL;
	bool is_met = found;

	if (found) {
		place = found;
		placed = sampled;
	}
	if (tree_has_self(overlay->samples, sampled)) {
		struct tree_node *node = add_frames(overlay, place, placed, sampled);

		if (!node)
			return -ENOMEM;
		for_each_metric(m, &overlay->samples->metrics)
			node->values[1 + m].self += sampled->values[m].self;
	}
	for (const struct tree_node *at = sampled->first_child; at; at = at->next_sibling) {
		int ret = add_samples(overlay, place, placed, at);

		if (ret < 0)
			return ret;
		is_met |= ret;
	}
	if (is_met && overlay->added[sampled->id])
		overlay->added[sampled->id]->flags |= FRAME_PARTIAL;
	return is_met;
}

int tree_overlay(struct tree *calls, const struct tree *samples, bool keep_time, struct tree **ret)
{
	struct metric_set metrics = { .items = { METRIC_CALLS },
				      .count = 1 + samples->metrics.count,
				      .weight = 1 + samples->metrics.weight };
	struct tree_node **added __cleanup(memory_release) = calloc(samples->nr_nodes,
								    sizeof(void *));
	struct tree *tree __cleanup(tree_release) = NULL;
	int err;

	for_each_metric(m, &samples->metrics)
		metrics.items[1 + m] = samples->metrics.items[m];
	if (keep_time && calls->metrics.count > TRACED_TIME)
		metrics.items[metrics.count++] = METRIC_TIME;
	if (!added || tree_new(&calls->config, &metrics, &tree) ||
	    copy_calls(tree, tree->top, calls->top) ||
	    add_samples(&(struct overlay){ tree, samples, added }, tree->top, samples->top,
			samples->top) < 0)
		return -ENOMEM;
	err = tree_finish(tree);
	if (err)
		return err;
	run_order_apply(tree);
	*ret = take(tree);
	return 0;
}
