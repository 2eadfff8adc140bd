// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as the tree that the differential flame graph draws. */
#include <errno.h>
#include <math.h>

#include "output/diff/diff.h"
#include "output/diff/words.h"
#include "output/flame/diff.h"

static enum flame_mark choose_mark(const struct match *match, const struct match_node *node,
				   const struct row *row)
{
	const struct presence *presence = &match->presence[node->identity->id];
	const bool *inlined = node->inlined;

	if (node->only_inlines[SIDE_BASE] != node->only_inlines[SIDE_NEW])
		return node->only_inlines[SIDE_NEW] ? MARK_NOW_INLINED : MARK_NO_LONGER_INLINED;
	if (node->only_inlines[SIDE_NEW])
		return node->kinds[SIDE_BASE] & BIT(FRAME_TRACED) ? MARK_NOW_INLINED :
								    MARK_NO_LONGER_INLINED;
	if (presence->reshaped && inlined[SIDE_BASE] != inlined[SIDE_NEW])
		return inlined[SIDE_NEW] ? MARK_NOW_INLINED : MARK_NO_LONGER_INLINED;
	/* A frame without time of its own appears and vanishes with the calls under it. */
	if (node->owner != node)
		return MARK_NONE;

	/* If the function as a whole is as it was, only the frames above this one differ. */
	for_each_side(side) {
		if (!node->kinds[side] &&
		    (!presence->forms[side] || row->change != CHANGE_NONE || row->calls_changed))
			return side == SIDE_BASE ? MARK_NEW : MARK_REMOVED;
	}
	return MARK_NONE;
}

static struct flame_diff_node describe(const struct comparison *comparison,
				       const struct match_node *node)
{
	const struct row *row = comparison->row_of[node->identity->id];
	const struct stack_figures *stack = &comparison->stacks[node->id];

	return (struct flame_diff_node){
		.function = node->identity->function,
		.depth = node->depth - 1,
		.kind = match_node_kind(node),
		.mark = choose_mark(&comparison->match, node, row),
		.within_noise = !row || row->change == CHANGE_NONE,
		.base = { stack->self[SIDE_BASE], stack->calls[SIDE_BASE] },
		.new = { stack->self[SIDE_NEW], stack->calls[SIDE_NEW] },
	};
}

static bool differs(const struct estimate *estimate)
{
	return fabs(estimate_delta(estimate)) > estimate->margin &&
	       !estimate_is_overdrawn(estimate);
}

/* A total has changed if a function under it has, that way, or if it passes the noise of the whole. */
static int judge_totals(const struct comparison *comparison, struct flame_diff_node *nodes)
{
	const struct match *match = &comparison->match;
	const struct estimate *whole = &comparison->total;
	double *known __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*known));

	if (!known)
		return -ENOMEM;
	for (size_t i = match->nr_nodes; i-- > 1;) {
		const double *total = comparison->stacks[i].total, *top = comparison->stacks->total;
		double delta = total[SIDE_NEW] - total[SIDE_BASE];
		struct flame_diff_node *node = &nodes[i - 1];

		if (!node->within_noise)
			known[i] += node->new.self - node->base.self;
		known[match->nodes[i]->parent->id] += known[i];
		if (total[SIDE_BASE] == top[SIDE_BASE] && total[SIDE_NEW] == top[SIDE_NEW])
			node->total_changed = differs(whole);
		else
			node->total_changed = known[i] * delta > 0 ||
					      (differs(whole) && fabs(delta) > whole->margin);
	}
	return 0;
}

int diff_write_svg(struct writer *out, const struct result *result, bool by_total)
{
	const struct comparison *comparison = &result->comparison;
	const struct match *match = &comparison->match;
	struct flame_diff_node *nodes __cleanup(memory_release) = calloc(match->nr_nodes,
									 sizeof(*nodes));
	struct writer subtitle __cleanup(writer_clear) = {};
	size_t headline;

	writer_printf(&subtitle, "%s against %s; ", result->sides[SIDE_NEW].path,
		      result->sides[SIDE_BASE].path);
	headline = subtitle.len;
	write_headline(&subtitle, result);
	if (!nodes || !writer_string(&subtitle))
		return -ENOMEM;
	for (size_t i = 1; i < match->nr_nodes; i++)
		nodes[i - 1] = describe(comparison, match->nodes[i]);
	if (judge_totals(comparison, nodes))
		return -ENOMEM;

	return flame_diff_write(out, &(struct flame_diff){
					     .nodes = nodes,
					     .nr_nodes = match->nr_nodes - 1,
					     .samples = comparison->config.unit == UNIT_SAMPLES,
					     .subtitle = subtitle.data,
					     .verdict = subtitle.data + headline,
					     .direction = (result->verdict == VERDICT_REGRESSION) -
							  (result->verdict == VERDICT_IMPROVEMENT),
					     .warnings = result->warnings,
					     .by_total = by_total,
					     .by_calls = comparison->config.unit == UNIT_CALLS,
				     });
}
