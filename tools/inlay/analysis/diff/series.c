// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/series.h"

#include <math.h>

#include "util/text/units.h"

/* Two estimates of the tracer's cost that differ by less than this share are of the same cost. */
#define SAME_COST 0.002

double run_figure(const struct diff_run *run, const char *key)
{
	const char *text = trace_info_fact(&run->info, key);
	uint64_t value;

	return text && !parse_uint(text, &value) ? (double)value : NAN;
}

double run_traced_calls(const struct diff_run *run, const char *name)
{
	double calls = 0;

	for (size_t i = 0; i < run->nr_traced; i++) {
		if (!strcmp(run->traced[i].function->source_name, name))
			calls += run->traced[i].calls;
	}
	return calls;
}

void series_reconcile_costs(struct series pair[NR_SIDES])
{
	struct tracer_cost *base = &pair[SIDE_BASE].cost, *new = &pair[SIDE_NEW].cost;
	double base_ns = base->inner_ns + base->outer_ns, new_ns = new->inner_ns + new->outer_ns;

	pair[SIDE_BASE].cost_gap_ns = pair[SIDE_NEW].cost_gap_ns = fabs(new_ns - base_ns);
	if (fabs(new_ns - base_ns) > SAME_COST * fmin(base_ns, new_ns))
		return;
	base->inner_ns = new->inner_ns = (base->inner_ns + new->inner_ns) / 2;
	base->outer_ns = new->outer_ns = (base->outer_ns + new->outer_ns) / 2;
}

uint64_t series_nr_samples(const struct series *series)
{
	uint64_t count = 0;

	for (size_t i = 0; i < series->nr_runs; i++)
		count += series->runs[i].sample_stats.nr_samples;
	return count;
}

void series_clear(struct series *series)
{
	for (size_t i = 0; i < series->nr_runs; i++) {
		free(series->runs[i].stacks);
		free(series->runs[i].traced);
		trace_info_clear(&series->runs[i].info);
	}
	free(series->runs);
	strlist_clear(&series->copies);
	map_clear(&series->code);
	arena_clear(&series->arena);
	*series = (struct series){};
}
