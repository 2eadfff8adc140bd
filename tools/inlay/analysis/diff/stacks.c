// SPDX-License-Identifier: GPL-2.0-only
/*
 * The medians of a function's stacks do not add up to the function's own. The rest goes to the
 * stacks that vary, each by how far its runs reach that way. So a steady stack keeps its median, and
 * none leaves the range of its runs.
 */
#include "analysis/diff/stacks.h"

#include <errno.h>
#include <math.h>

#include "analysis/profile/clamp.h"
#include "util/stats.h"

/* One figure of one side. */
struct stack_column {
	enum diff_side side;
	bool of_calls;
};

/* What is left to share out of a row, and the room that is left for it, below and above. */
struct remainder {
	double amount, room[2];
};

struct run_range {
	double median, room[2];
};

static struct run_range find_range(const struct comparison *comparison,
				   const struct match_node *node, struct stack_column column)
{
	const struct experiment *experiment = &comparison->experiment;
	const struct observation *runs = node->runs + experiment_first(experiment, column.side);
	size_t count = experiment->nr_runs[column.side];
	double *values = experiment->scratch, median, sum = 0;

	for (size_t i = 0; i < count; i++) {
		values[i] = column.of_calls ? runs[i].calls : runs[i].self;
		sum += values[i];
	}
	median = stats_median(values, count);
	/* Most sampled stacks are missing from most runs, so their mean has to stand in. */
	if (experiment->samples)
		median = sum / (double)count;
	return (struct run_range){
		column.of_calls ? median : experiment_round(experiment, median),
		{ median - values[0], values[count - 1] - median },
	};
}

static double take_share(struct remainder *rest, const struct run_range *range, double step)
{
	bool up = rest->amount > 0;
	double share = 0;

	if (range->room[up] > 0 && range->room[up] >= rest->room[up] * (1 - 1e-9))
		share = rest->amount;
	else if (range->room[up] > 0)
		share = trunc(rest->amount * range->room[up] / rest->room[up] / step) * step;
	rest->amount -= share;
	rest->room[up] -= range->room[up];
	return share;
}

static int share_column(struct comparison *comparison, struct stack_column column)
{
	const struct stack_match *match = &comparison->match;
	struct remainder *rests __cleanup(memory_release) = calloc(match->identities.count,
								   sizeof(*rests));
	struct run_range *ranges __cleanup(memory_release) = calloc(match->nr_nodes,
								    sizeof(*ranges));
	bool counts = column.of_calls || comparison->config.metric.unit == UNIT_CALLS;
	double step = counts && !comparison->config.normalize ? 1 :
								comparison->experiment.resolution;

	if (!rests || !ranges)
		return -ENOMEM;
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];

		rests[row->identity->id].amount = column.of_calls ?
							  row->typical.calls[column.side] :
							  row->typical.self[column.side];
	}
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];
		struct remainder *rest = &rests[node->identity->id];

		if (node->owner != node)
			continue;
		ranges[i] = find_range(comparison, node, column);
		rest->amount -= ranges[i].median;
		rest->room[0] += ranges[i].room[0];
		rest->room[1] += ranges[i].room[1];
	}
	for (size_t i = 1; i < match->nr_nodes; i++) {
		struct stack_figures *stack = &comparison->stacks[i];
		double value = ranges[i].median +
			       take_share(&rests[match->nodes[i]->identity->id], &ranges[i], step);

		(column.of_calls ? stack->calls : stack->self)[column.side] = value;
	}
	return 0;
}

static int find_totals(struct comparison *comparison)
{
	const struct stack_match *match = &comparison->match;
	struct stack_figures *stacks = comparison->stacks;
	uint32_t *counted_until __cleanup(memory_release) = calloc(match->identities.count,
								   sizeof(*counted_until));

	if (!counted_until)
		return -ENOMEM;
	for (size_t i = match->nr_nodes; i-- > 1;) {
		for_each_side(side) {
			stacks[i].total[side] += stacks[i].self[side];
			stacks[match->nodes[i]->parent->id].total[side] += stacks[i].total[side];
		}
	}
	for (size_t i = 1; i < match->nr_nodes; i++) {
		uint32_t id = match->nodes[i]->identity->id;

		if (i <= counted_until[id])
			continue;
		for_each_side(side)
			comparison->totals[id][side] += stacks[i].total[side];
		counted_until[id] = i + match->nodes[i]->nr_below;
	}
	return 0;
}

/* Each row's path is the stack that has the most of its change. */
static void find_paths(struct comparison *comparison)
{
	for (size_t i = 1; i < comparison->match.nr_nodes; i++) {
		const struct match_node *node = comparison->match.nodes[i];
		const double *self = comparison->stacks[i].self;
		struct row *row = comparison->row_of[node->identity->id];
		double change, delta = self[SIDE_NEW] - self[SIDE_BASE];

		if (node->owner != node)
			continue;
		change = row->typical.self[SIDE_NEW] - row->typical.self[SIDE_BASE];
		if (!row->path || delta * change > row->path_delta * change) {
			row->path = node;
			row->path_delta = delta;
		}
	}
}

static enum stack_mark choose_mark(const struct comparison *comparison,
				   const struct match_node *node, const struct row *row)
{
	const struct presence *presence = &comparison->match.presence[node->identity->id];
	const bool *inlined = node->inlined;

	if (node->only_inlines[SIDE_BASE] != node->only_inlines[SIDE_NEW])
		return node->only_inlines[SIDE_NEW] ? MARK_NOW_INLINED : MARK_NO_LONGER_INLINED;
	if (node->only_inlines[SIDE_NEW])
		return node->kinds[SIDE_BASE] & BIT(FRAME_TRACED) ? MARK_NOW_INLINED :
								    MARK_NO_LONGER_INLINED;
	if (presence->inlining_differs && inlined[SIDE_BASE] != inlined[SIDE_NEW])
		return inlined[SIDE_NEW] ? MARK_NOW_INLINED : MARK_NO_LONGER_INLINED;
	/* A frame without time of its own appears and vanishes with the calls under it. */
	if (node->owner != node)
		return MARK_NONE;
	/* A stack without samples may have run all the same. */
	if (comparison->config.sampled)
		return MARK_NONE;

	/* If the function as a whole is as it was, only the frames above this one differ. */
	for_each_side(side) {
		if (!node->kinds[side] &&
		    (!presence->forms[side] || row->change != CHANGE_NONE || row->calls_changed))
			return side == SIDE_BASE ? MARK_NEW : MARK_REMOVED;
	}
	return MARK_NONE;
}

/* A total has changed if a function under it has, that way, or if it passes the noise of the whole. */
static int find_changes(struct comparison *comparison)
{
	const struct stack_match *match = &comparison->match;
	const struct estimate *whole = &comparison->total;
	const double *top = comparison->stacks->total;
	bool whole_changed = estimate_differs(whole) && !estimate_is_overdrawn(whole);
	double *known __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*known));

	if (!known)
		return -ENOMEM;
	for (size_t i = match->nr_nodes; i-- > 1;) {
		const struct row *row = comparison->row_of[match->nodes[i]->identity->id];
		struct stack_figures *stack = &comparison->stacks[i];
		double delta = stack->total[SIDE_NEW] - stack->total[SIDE_BASE];

		stack->mark = choose_mark(comparison, match->nodes[i], row);
		stack->self_changed = row && row->change != CHANGE_NONE;
		if (stack->self_changed)
			known[i] += stack->self[SIDE_NEW] - stack->self[SIDE_BASE];
		known[match->nodes[i]->parent->id] += known[i];
		if (stack->total[SIDE_BASE] == top[SIDE_BASE] &&
		    stack->total[SIDE_NEW] == top[SIDE_NEW])
			stack->total_changed = whole_changed;
		else
			stack->total_changed = known[i] * delta > 0 ||
					       (whole_changed && fabs(delta) > whole->margin);
	}
	return 0;
}

int stacks_judge(struct comparison *comparison)
{
	const struct stack_match *match = &comparison->match;

	comparison->stacks = arena_alloc(&comparison->arena,
					 match->nr_nodes * sizeof(*comparison->stacks));
	comparison->totals = arena_alloc(&comparison->arena,
					 match->identities.count * sizeof(*comparison->totals));
	if (!comparison->stacks || !comparison->totals)
		return -ENOMEM;
	for_each_side(side) {
		if (share_column(comparison, (struct stack_column){ side, .of_calls = false }) ||
		    share_column(comparison, (struct stack_column){ side, .of_calls = true }))
			return -ENOMEM;
	}
	find_paths(comparison);
	if (find_totals(comparison))
		return -ENOMEM;
	return find_changes(comparison);
}

/*
 * Adds the stacks to @tree under copies[0], and leaves each one's node in @copies. With @by_owner,
 * a frame without a self value of its own counts as inlined, which is what clamping goes by.
 */
static int copy_stacks(const struct stack_match *match, bool by_owner, struct tree *tree,
		       struct tree_node **copies)
{
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];
		enum frame_kind kind = node->owner == node ? FRAME_TRACED : FRAME_INLINE;

		copies[i] = tree_child(tree, copies[node->parent->id], node->identity->function,
				       by_owner ? kind : match_node_kind(node), NULL);
		if (!copies[i])
			return -ENOMEM;
	}
	return 0;
}

int stacks_add_to_tree(const struct comparison *comparison, struct tree *tree,
		       struct tree_node *root)
{
	size_t count = comparison->match.nr_nodes;
	double resolution = comparison->experiment.resolution;
	struct tree_node **clamped __cleanup(memory_release) = calloc(count, sizeof(*clamped));
	struct tree_node **shown __cleanup(memory_release) = calloc(count, sizeof(*shown));
	struct tree *own __cleanup(tree_release) = NULL;
	int err;

	if (!clamped || !shown || tree_new(&tree->config, &tree->metrics, &own))
		return -ENOMEM;
	clamped[0] = own->top;
	shown[0] = root;
	if (copy_stacks(&comparison->match, true, own, clamped) ||
	    copy_stacks(&comparison->match, false, tree, shown))
		return -ENOMEM;
	for (size_t i = 1; i < count; i++) {
		for_each_side(side)
			clamped[i]->values[side].self =
				llround(comparison->stacks[i].self[side] / resolution);
	}
	err = tree_finish(own);
	if (!err)
		err = tree_clamp(own);
	for (size_t i = 1; i < count; i++) {
		for_each_side(side)
			shown[i]->values[side].self =
				llround((double)clamped[i]->values[side].self * resolution *
					(double)tree->scale);
	}
	return err;
}
