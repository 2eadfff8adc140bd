// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/comparison.h"

#include <math.h>

#include "analysis/diff/judge.h"
#include "analysis/diff/stacks.h"
#include "util/log.h"

#define NR_RUNS(comparison) experiment_size(&(comparison)->experiment)

static void *new_array(struct comparison *comparison, size_t count, size_t size)
{
	return arena_alloc(&comparison->arena, (count + 1) * size);
}

static int plan_experiment(struct comparison *comparison)
{
	const struct diff_side *base = &comparison->sides[SIDE_BASE], *new = base + 1;
	const struct comparison_config *config = &comparison->config;
	struct experiment *experiment = &comparison->experiment;

	experiment->nr_runs[SIDE_BASE] = base->nr_runs;
	experiment->nr_runs[SIDE_NEW] = new->nr_runs;
	experiment->resolution = config->unit == UNIT_NS && !config->normalize ? 1 : 0.001;
	if (config->unit == UNIT_NS && base->subtracted && new->subtracted) {
		double base_ns = base->cost.inner_ns + base->cost.outer_ns;
		double new_ns = new->cost.inner_ns + new->cost.outer_ns;

		experiment->cost = (base_ns + new_ns) / 2;
		experiment->cost_error = fmax(base->cost.error_ns, new->cost.error_ns);
		/* The two costs may truly differ, or only their estimates. */
		experiment->cost_gap = fmin(base->cost_gap_ns, experiment->cost_error);
	}
	experiment->scratch = new_array(comparison, NR_RUNS(comparison), sizeof(double));
	comparison->divisors = new_array(comparison, NR_RUNS(comparison), sizeof(double));
	return experiment->scratch && comparison->divisors ? 0 : -ENOMEM;
}

static bool is_called(const struct match_node *node, const char *name)
{
	return node->parent &&
	       !((node->kinds[SIDE_BASE] | node->kinds[SIDE_NEW]) & BIT(FRAME_MARKER)) &&
	       !strcmp(node->identity->function->name, name);
}

static int find_divisors(struct comparison *comparison, enum side_id *culprit)
{
	const char *name = comparison->config.normalize;
	double *divisor = comparison->divisors;

	for (size_t i = 0; name && i < comparison->match.nr_nodes; i++) {
		const struct match_node *node = comparison->match.nodes[i];

		if (!is_called(node, name))
			continue;
		*culprit = SIDE_NEW;
		if (node->folded)
			return log_fail(-ENOENT,
					"--normalize: %s is inlined on one side, so its calls "
					"cannot be counted\nname a function that both trace",
					name);
		for (size_t run = 0; run < NR_RUNS(comparison); run++)
			divisor[run] += node->runs[run].calls;
	}
	for_each_side(side) {
		for (size_t i = 0; i < comparison->sides[side].nr_runs; i++, divisor++) {
			*culprit = side;
			if (!name)
				*divisor = 1;
			else if (!*divisor)
				return log_fail(-ENOENT, "--normalize: %s has no traced call of %s",
						comparison->sides[side].runs[i].path, name);
		}
	}
	return 0;
}

static void divide_nodes(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->match.nr_nodes; i++) {
		for (size_t run = 0; run < NR_RUNS(comparison); run++) {
			struct observation *observed = &comparison->match.nodes[i]->runs[run];
			double divisor = comparison->divisors[run];

			observed->self /= divisor;
			observed->variance /= divisor * divisor;
			observed->calls /= divisor;
			observed->charges /= divisor;
		}
	}
}

static void add_node(const struct comparison *comparison, struct observation *series,
		     const struct match_node *node)
{
	bool counts_calls = comparison->config.unit == UNIT_CALLS;

	for (size_t run = 0; run < NR_RUNS(comparison); run++) {
		const struct observation *observed = &node->runs[run];

		series[run].self += counts_calls ? observed->calls : observed->self;
		series[run].variance += counts_calls ? 0 : observed->variance;
		series[run].calls += observed->calls;
		series[run].charges += observed->charges;
	}
}

static struct observation *new_series(struct comparison *comparison)
{
	return new_array(comparison, NR_RUNS(comparison), sizeof(struct observation));
}

static int add_to_row(struct comparison *comparison, const struct match_node *node)
{
	struct row **row = &comparison->row_of[node->identity->id];

	if (!*row) {
		*row = arena_alloc(&comparison->arena, sizeof(**row));
		if (!*row)
			return -ENOMEM;
		(*row)->identity = node->identity;
		(*row)->series = new_series(comparison);
		if (!(*row)->series)
			return -ENOMEM;
		comparison->rows[comparison->nr_rows++] = *row;
	}
	add_node(comparison, (*row)->series, node);
	return 0;
}

static int add_companion(struct comparison *comparison, const struct match_node *node)
{
	struct row *row = comparison->row_of[node->owner->identity->id];
	struct companion companion = { row->companions, node->identity };

	for (const struct companion *at = row->companions; at; at = at->next) {
		if (at->identity == node->identity)
			return 0;
	}
	row->companions = arena_copy(&comparison->arena, &companion, sizeof(companion));
	return row->companions ? 0 : -ENOMEM;
}

static int make_rows(struct comparison *comparison)
{
	const struct match *match = &comparison->match;
	struct observation *unmatched = new_series(comparison);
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
		else if (node->folded)
			err = add_companion(comparison, node);
	}
	noise_summarize(&comparison->experiment, unmatched, &typical);
	memcpy(comparison->unmatched, typical.self, sizeof(typical.self));
	return err;
}

static bool is_identical(const struct comparison *comparison, const struct observation *series)
{
	size_t half = comparison->experiment.nr_runs[SIDE_BASE];

	for (size_t i = 0; i < half && 2 * half == NR_RUNS(comparison); i++) {
		if (series[i].self != series[half + i].self)
			return false;
	}
	return 2 * half == NR_RUNS(comparison);
}

static int sum_rows(struct comparison *comparison)
{
	const struct experiment *experiment = &comparison->experiment;
	struct sum sum __cleanup(sum_clear) = {};

	if (sum_init(&sum, experiment))
		return -ENOMEM;
	comparison->identical = true;
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		struct row *row = comparison->rows[i];
		const struct typical *typical = &row->typical;

		noise_summarize(experiment, row->series, &row->typical);
		sum_add(&sum, experiment, row->series);
		for_each_side(side)
			comparison->calls[side] += typical->calls[side];
		comparison->identical &= is_identical(comparison, row->series);
		comparison->overlaps |= (typical->self[SIDE_BASE] || typical->calls[SIDE_BASE]) &&
					(typical->self[SIDE_NEW] || typical->calls[SIDE_NEW]);
	}
	comparison->total = sum_estimate(&sum, experiment);
	return 0;
}

int comparison_build(struct comparison *comparison, const struct diff_side sides[NR_SIDES],
		     const struct comparison_config *config, enum side_id *culprit)
{
	int err;

	comparison->config = *config;
	comparison->sides = sides;
	err = plan_experiment(comparison)					 ?:
		      match_build(&comparison->match, sides, config->same_build) ?:
		      find_divisors(comparison, culprit);
	if (err)
		return err;
	divide_nodes(comparison);
	err = make_rows(comparison) ?: sum_rows(comparison) ?: stacks_share_out(comparison);
	if (err)
		return err;
	return judge_rows(comparison) ?: judge_origins(comparison);
}

void comparison_clear(struct comparison *comparison)
{
	match_clear(&comparison->match);
	arena_clear(&comparison->arena);
	*comparison = (struct comparison){};
}

/* Returns BIT(side) for each side that has a function called @name. */
static int choose_stacks(const struct match *match, const char *name, bool *chosen)
{
	size_t until = 0;
	int sides = 0;

	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		if (is_called(node, name)) {
			until = max(until, i + node->nr_below);
			if (node->owner)
				chosen[node->owner->id] = true;
			for_each_side(side)
				sides |= match->presence[node->identity->id].forms[side] ?
						 BIT(side) :
						 0;
		}
		chosen[i] = i <= until && node->owner == node;
	}
	return sides;
}

int comparison_function_total(const struct comparison *comparison, const char *name,
			      struct estimate *ret)
{
	const struct match *match = &comparison->match;
	size_t nr_runs = NR_RUNS(comparison);
	bool *chosen __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*chosen));
	struct observation *series __cleanup(memory_release) = calloc(match->identities.count,
								      nr_runs * sizeof(*series));
	struct sum sum __cleanup(sum_clear) = {};
	double values[NR_SIDES] = {};
	int sides;

	if (!chosen || !series || sum_init(&sum, &comparison->experiment))
		return -ENOMEM;

	sides = choose_stacks(match, name, chosen);
	for (size_t i = 0; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		if (!chosen[i])
			continue;
		add_node(comparison, &series[node->identity->id * nr_runs], node);
		for_each_side(side)
			values[side] += comparison->stacks[i].self[side];
	}
	for (size_t i = 0; i < comparison->nr_rows; i++)
		sum_add(&sum, &comparison->experiment,
			&series[comparison->rows[i]->identity->id * nr_runs]);
	*ret = sum_estimate(&sum, &comparison->experiment);
	/* The margin is that of these stacks' own medians, so it grows by the way from those. */
	ret->margin += fabs(values[SIDE_NEW] - values[SIDE_BASE] - estimate_delta(ret));
	memcpy(ret->value, values, sizeof(values));
	return sides;
}

const char *change_name(enum change change)
{
	static const char *const names[] = { "unchanged", "slower", "faster", "new", "removed" };

	return names[change];
}

const char *form_name(enum form forms)
{
	return forms == FORM_INLINED ? "inlined" : forms == FORM_OUTLINED ? "outlined" : "mixed";
}
