// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/series.h"

#include <math.h>

/* Even where time is exact, estimates of one cost differ by up to this share of it. */
#define SAME_COST 0.002

void sides_reconcile_costs(struct diff_side sides[NR_SIDES])
{
	struct tracer_cost *base = &sides[SIDE_BASE].cost, *new = &sides[SIDE_NEW].cost;
	double base_ns = base->inner_ns + base->outer_ns, new_ns = new->inner_ns + new->outer_ns;

	sides[SIDE_BASE].cost_gap_ns = sides[SIDE_NEW].cost_gap_ns = fabs(new_ns - base_ns);
	if (fabs(new_ns - base_ns) > SAME_COST * fmin(base_ns, new_ns))
		return;
	base->inner_ns = new->inner_ns = (base->inner_ns + new->inner_ns) / 2;
	base->outer_ns = new->outer_ns = (base->outer_ns + new->outer_ns) / 2;
}

void diff_side_clear(struct diff_side *side)
{
	for (size_t i = 0; i < side->nr_runs; i++) {
		free(side->runs[i].stacks);
		trace_info_clear(&side->runs[i].info);
	}
	free(side->runs);
	strlist_clear(&side->copies);
	map_clear(&side->code);
	arena_clear(&side->arena);
	*side = (struct diff_side){};
}
