// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as the tree that the differential flame graph draws. */
#include <errno.h>

#include "output/diff/diff.h"
#include "output/diff/words.h"
#include "output/flame/diff.h"

static enum flame_mark choose_mark(const struct match *match, const struct match_node *node,
				   const struct row *row)
{
	const struct presence *presence = &match->presence[node->identity->id];
	const bool *inlined = node->inlined;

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
	struct typical typical = {};

	/* Calls that only one side can count are no change in calls. */
	if (node->owner == node)
		noise_summarize(&comparison->experiment, node->runs, &typical);
	return (struct flame_diff_node){
		.function = node->identity->function,
		.depth = node->depth - 1,
		.kind = match_node_kind(node),
		.mark = choose_mark(&comparison->match, node, row),
		.within_noise = !row || row->change == CHANGE_NONE,
		.base = { typical.self[SIDE_BASE], typical.calls[SIDE_BASE] },
		.new = { typical.self[SIDE_NEW], typical.calls[SIDE_NEW] },
	};
}

int diff_write_svg(struct writer *out, const struct result *result, bool by_total)
{
	const struct comparison *comparison = &result->comparison;
	const struct match *match = &comparison->match;
	struct flame_diff_node *nodes __cleanup(memory_release) = calloc(match->nr_nodes,
									 sizeof(*nodes));
	struct writer subtitle __cleanup(writer_clear) = {};

	writer_printf(&subtitle, "%s against %s; ", result->sides[SIDE_NEW].path,
		      result->sides[SIDE_BASE].path);
	write_headline(&subtitle, result);
	if (!nodes || !writer_string(&subtitle))
		return -ENOMEM;
	for (size_t i = 1; i < match->nr_nodes; i++)
		nodes[i - 1] = describe(comparison, match->nodes[i]);

	return flame_diff_write(out, &(struct flame_diff){
					     .nodes = nodes,
					     .nr_nodes = match->nr_nodes - 1,
					     .samples = comparison->config.unit == UNIT_SAMPLES,
					     .subtitle = subtitle.data,
					     .warnings = result->warnings,
					     .by_total = by_total,
					     .by_calls = comparison->config.unit == UNIT_CALLS,
				     });
}
