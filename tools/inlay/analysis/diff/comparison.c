// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/comparison.h"

#include <math.h>

#include "analysis/diff/hidden_time.h"
#include "util/log.h"

#define NR_RUNS(comparison) experiment_size(&(comparison)->experiment)

static void *new_array(struct comparison *comparison, size_t count, size_t size)
{
	return arena_alloc(&comparison->arena, (count + 1) * size);
}

static int plan_experiment(struct comparison *comparison)
{
	const struct series *base = &comparison->series[SIDE_BASE], *new = base + 1;
	const struct comparison_config *config = &comparison->config;
	struct experiment *experiment = &comparison->experiment;

	experiment->nr_runs[SIDE_BASE] = base->nr_runs;
	experiment->nr_runs[SIDE_NEW] = new->nr_runs;
	experiment->resolution = config->metric.unit == UNIT_NS && !config->normalize ? 1 : 0.001;
	if (config->metric.unit == UNIT_NS && base->subtracted && new->subtracted) {
		double base_ns = base->cost.inner_ns + base->cost.outer_ns;
		double new_ns = new->cost.inner_ns + new->cost.outer_ns;

		experiment->cost = (base_ns + new_ns) / 2;
		experiment->cost_error = fmax(base->cost.error_ns, new->cost.error_ns);
		/* The two costs may truly differ, or only their estimates. */
		experiment->cost_gap = fmin(base->cost_gap_ns, experiment->cost_error);
	}
	experiment->samples = config->sampled ? &comparison->samples : NULL;
	experiment->scratch = new_array(comparison, NR_RUNS(comparison), sizeof(double));
	experiment->deviations = new_array(comparison, NR_RUNS(comparison), sizeof(double));
	comparison->divisors = new_array(comparison, NR_RUNS(comparison), sizeof(double));
	return experiment->scratch && experiment->deviations && comparison->divisors ? 0 : -ENOMEM;
}

static bool is_called(const struct match_node *node, const char *name)
{
	return node->parent &&
	       !((node->kinds[SIDE_BASE] | node->kinds[SIDE_NEW]) & BIT(FRAME_MARKER)) &&
	       !strcmp(node->identity->function->name, name);
}

static int find_divisors(struct comparison *comparison, enum diff_side *culprit)
{
	const char *name = comparison->config.normalize;
	double *divisor = comparison->divisors;

	for (size_t i = 0; name && !comparison->config.sampled && i < comparison->match.nr_nodes;
	     i++) {
		const struct match_node *node = comparison->match.nodes[i];

		if (!is_called(node, name))
			continue;
		*culprit = SIDE_NEW;
		if (node->time_hidden)
			return log_fail(-ENOENT,
					"--normalize: %s is inlined on one side, so its calls "
					"cannot be counted\nname a function that both trace",
					name);
		for (size_t run = 0; run < NR_RUNS(comparison); run++)
			divisor[run] += node->runs[run].calls;
	}
	for_each_side(side) {
		for (size_t i = 0; i < comparison->series[side].nr_runs; i++, divisor++) {
			*culprit = side;
			if (name && comparison->config.sampled)
				*divisor = run_traced_calls(&comparison->series[side].runs[i],
							    name);
			if (!name)
				*divisor = 1;
			else if (!*divisor)
				return log_fail(-ENOENT, "--normalize: %s has no traced call of %s",
						comparison->series[side].runs[i].path, name);
		}
	}
	return 0;
}

static void scale_observations(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->match.nr_nodes; i++) {
		for (size_t run = 0; run < NR_RUNS(comparison); run++) {
			struct observation *observed = &comparison->match.nodes[i]->runs[run];
			double divisor = comparison->divisors[run];

			observed->self /= divisor;
			observed->variance /= divisor * divisor;
			observed->calls /= divisor;
			observed->charges /= divisor;
			/* Only now, since the calls of an inlined function do not move to its caller. */
			if (comparison->config.metric.unit == UNIT_CALLS) {
				observed->self = observed->calls;
				observed->variance = 0;
			}
		}
	}
}

static void add_node(const struct comparison *comparison, struct observation *runs,
		     const struct match_node *node)
{
	for (size_t run = 0; run < NR_RUNS(comparison); run++) {
		const struct observation *observed = &node->runs[run];

		runs[run].self += observed->self;
		runs[run].variance += observed->variance;
		runs[run].calls += observed->calls;
		runs[run].charges += observed->charges;
	}
}

static struct observation *new_observations(struct comparison *comparison)
{
	return new_array(comparison, NR_RUNS(comparison), sizeof(struct observation));
}

static int add_to_row(struct comparison *comparison, const struct match_node *node)
{
	struct row **row = &comparison->row_of[node->identity->id];

	if (!*row) {
		struct row empty = { node->identity, new_observations(comparison) };

		*row = arena_copy(&comparison->arena, &empty, sizeof(empty));
		if (!*row || !empty.runs)
			return -ENOMEM;
		comparison->rows[comparison->nr_rows++] = *row;
	}
	add_node(comparison, (*row)->runs, node);
	return 0;
}

static int add_included(struct comparison *comparison, const struct match_node *node)
{
	struct row *row = comparison->row_of[node->owner->identity->id];
	struct included included = { row->includes, node->identity };

	for (const struct included *at = row->includes; at; at = at->next) {
		if (at->identity == node->identity)
			return 0;
	}
	row->includes = arena_copy(&comparison->arena, &included, sizeof(included));
	return row->includes ? 0 : -ENOMEM;
}

static int make_rows(struct comparison *comparison)
{
	const struct stack_match *match = &comparison->match;
	struct observation *unmatched = new_observations(comparison);
	struct typical typical;
	int err = 0;

	comparison->rows = new_array(comparison, match->identities.count, sizeof(struct row *));
	comparison->row_of = new_array(comparison, match->identities.count, sizeof(struct row *));
	if (!unmatched || !comparison->rows || !comparison->row_of)
		return -ENOMEM;

	for (size_t i = 0; i < match->nr_nodes && !err; i++) {
		const struct match_node *node = match->nodes[i];

		if (node->owner == node)
			err = add_to_row(comparison, node);
		else if (!node->owner)
			add_node(comparison, unmatched, node);
		else if (node->time_hidden)
			err = add_included(comparison, node);
	}
	noise_summarize(&comparison->experiment, unmatched, &typical);
	memcpy(comparison->unmatched, typical.self, sizeof(typical.self));
	return err;
}

static bool is_identical(const struct comparison *comparison, const struct observation *runs)
{
	size_t half = comparison->experiment.nr_runs[SIDE_BASE];

	for (size_t i = 0; i < half && 2 * half == NR_RUNS(comparison); i++) {
		if (runs[i].self != runs[half + i].self)
			return false;
	}
	return 2 * half == NR_RUNS(comparison);
}

void comparison_sum_rows(struct comparison *comparison)
{
	const struct experiment *experiment = &comparison->experiment;
	struct sum sum = sum_start(experiment);

	comparison->identical = true;
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		struct row *row = comparison->rows[i];
		const struct typical *typical = &row->typical;

		noise_summarize(experiment, row->runs, &row->typical);
		memcpy(row->self.value, typical->self, sizeof(row->self.value));
		sum_add(&sum, experiment, row->runs);
		for_each_side(side)
			comparison->calls[side] += comparison->config.sampled ?
							   0 :
							   typical->calls[side];
		comparison->identical &= is_identical(comparison, row->runs);
		comparison->overlaps |= (typical->self[SIDE_BASE] || typical->calls[SIDE_BASE]) &&
					(typical->self[SIDE_NEW] || typical->calls[SIDE_NEW]);
	}
	comparison->total = sum_estimate(&sum, experiment);
}

int comparison_build(struct comparison *comparison, const struct series pair[NR_SIDES],
		     const struct comparison_config *config, enum diff_side *culprit)
{
	int err;

	comparison->config = *config;
	comparison->series = pair;
	if (plan_experiment(comparison) ||
	    match_build(&comparison->match, pair, config->same_build) ||
	    hidden_time_move(&comparison->match, pair, config->same_build))
		return -ENOMEM;
	err = find_divisors(comparison, culprit);
	if (err)
		return err;
	scale_observations(comparison);
	if (make_rows(comparison))
		return -ENOMEM;
	if (!config->sampled)
		comparison_sum_rows(comparison);
	return 0;
}

void comparison_clear(struct comparison *comparison)
{
	match_clear(&comparison->match);
	arena_clear(&comparison->arena);
	*comparison = (struct comparison){};
}

/* Returns BIT(side) for each side that has a function called @name. */
static int choose_stacks(const struct stack_match *match, const char *name, bool *chosen)
{
	size_t until = 0;
	int found = 0;

	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		if (is_called(node, name)) {
			until = max(until, i + node->nr_below);
			if (node->owner)
				chosen[node->owner->id] = true;
			for_each_side(side) {
				if (match->presence[node->identity->id].forms[side])
					found |= BIT(side);
			}
		}
		chosen[i] = i <= until && node->owner == node;
	}
	return found;
}

int comparison_function_total(const struct comparison *comparison, const char *name,
			      struct estimate *ret)
{
	const struct stack_match *match = &comparison->match;
	size_t nr_runs = NR_RUNS(comparison);
	bool *chosen __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*chosen));
	struct observation *runs __cleanup(memory_release) = calloc(match->identities.count,
								    nr_runs * sizeof(*runs));
	struct sum sum = sum_start(&comparison->experiment);
	double values[NR_SIDES] = {};
	int found;

	if (!chosen || !runs)
		return -ENOMEM;

	found = choose_stacks(match, name, chosen);
	for (size_t i = 0; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		if (!chosen[i])
			continue;
		add_node(comparison, &runs[node->identity->id * nr_runs], node);
		for_each_side(side)
			values[side] += comparison->stacks[i].self[side];
	}
	for (size_t i = 0; i < comparison->nr_rows; i++)
		sum_add(&sum, &comparison->experiment,
			&runs[comparison->rows[i]->identity->id * nr_runs]);
	*ret = sum_estimate(&sum, &comparison->experiment);
	/* The margin is that of these stacks' own medians, so it grows by the way from those. */
	ret->margin += fabs(values[SIDE_NEW] - values[SIDE_BASE] - estimate_delta(ret));
	memcpy(ret->value, values, sizeof(values));
	return found;
}
