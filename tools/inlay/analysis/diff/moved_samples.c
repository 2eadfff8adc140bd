// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/moved_samples.h"

#include <errno.h>

/* A function that neither side inlines, together with those that either side inlines into it. */
struct host {
	double delta;
	bool recompiled;
};

/* Where a function has most of its difference. */
struct main_place {
	double delta;
	const struct host *host;
};

static double node_delta(const struct experiment *experiment, const struct match_node *node)
{
	const struct observation *run = node->runs;
	double mean[NR_SIDES] = {};

	for_each_side(side) {
		for (size_t i = 0; i < experiment->nr_runs[side]; i++)
			mean[side] += (run++)->self / (double)experiment->nr_runs[side];
	}
	return mean[SIDE_NEW] - mean[SIDE_BASE];
}

int moved_samples_mark(struct comparison *comparison)
{
	const struct stack_match *match = &comparison->match;
	size_t count = match->identities.count;
	struct host *hosts __cleanup(memory_release) = calloc(count, sizeof(*hosts));
	struct main_place *places __cleanup(memory_release) = calloc(count, sizeof(*places));
	struct host **host_of __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*host_of));

	if (!hosts || !places || !host_of)
		return -ENOMEM;
	host_of[0] = &hosts[match->nodes[0]->identity->id];
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];
		const struct row *row = comparison->row_of[node->identity->id];
		struct main_place *place = &places[node->identity->id];
		double delta = node_delta(&comparison->experiment, node);
		bool inlined = node->inlined[SIDE_BASE] || node->inlined[SIDE_NEW];

		host_of[i] = inlined ? host_of[node->parent->id] : &hosts[node->identity->id];
		host_of[i]->delta += delta;
		host_of[i]->recompiled |= identity_code_change(node->identity) == CODE_DIFFERS ||
					  node->only_inlines[SIDE_BASE] ||
					  node->only_inlines[SIDE_NEW];
		if (row && (delta - place->delta) * estimate_delta(&row->self) > 0)
			*place = (struct main_place){ delta, host_of[i] };
	}
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		struct row *row = comparison->rows[i];
		const struct main_place *place = &places[row->identity->id];

		/* A place with a small part of the difference cannot explain it. */
		row->moved = place->host && place->host->recompiled &&
			     place->delta / estimate_delta(&row->self) > 0.5 &&
			     place->host->delta / place->delta < 0.5;
	}
	return 0;
}
