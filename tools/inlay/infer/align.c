// SPDX-License-Identifier: GPL-2.0-only
/*
 * Aligns callees with a flow by dynamic programming, and remembers each step.
 *
 * A forward pass finds, after each callee, the least cost of standing before each node. A backward
 * pass finds each node's slack: how much dearer than the cheapest explanation is the cheapest one
 * that stands there at that time. Both are vectors of small numbers that recur, so they are interned
 * and become the states of two automata, which are built as far as the trace needs them.
 */
#include "infer/align.h"

#include <errno.h>
#include <string.h>

#include "util/containers/arena.h"
#include "util/containers/map.h"

/* What one function may remember between two runs. */
#define MEMORY_LIMIT (4 << 20)

/* What one callee costs at each node: a letter of the alphabet that the automata read. */
struct letter {
	const void *callee;
	uint8_t stray;
	struct price prices[];
};

/* A step over one callee, from one vector of costs to the next. */
struct forward {
	const struct letter *letter;
	const uint8_t *from, *to;
	uint8_t least; /* what was taken from all of to, to make its least cost 0 */
};

struct backward {
	const uint8_t *slack; /* before the callee */
	const void *result;
};

struct aligner {
	const struct flow *flow;
	struct align_model *model;
	uint8_t *pass, *scratch; /* one for each node */
	struct site_match *candidates;

	struct arena arena;
	size_t used;
	struct map vectors; /* by hash and a probe number */
	struct map letters; /* by callee */
	struct map forwards; /* by costs and callee */
	struct map backwards; /* by forward and the slack after it */
	struct map ends; /* the last slack, by the last costs and ALIGN_TO_EXIT */
	const uint8_t *starts[2]; /* by ALIGN_FROM_ENTRY */
};

static void forget(struct aligner *aligner)
{
	arena_clear(&aligner->arena);
	map_clear(&aligner->vectors);
	map_clear(&aligner->letters);
	map_clear(&aligner->forwards);
	map_clear(&aligner->backwards);
	map_clear(&aligner->ends);
	aligner->starts[0] = aligner->starts[1] = NULL;
	aligner->used = 0;
}

int aligner_new(const struct flow *flow, struct align_model *model, struct aligner **ret)
{
	struct aligner *aligner __cleanup(aligner_release) = calloc(1, sizeof(*aligner));

	if (!aligner)
		return -ENOMEM;
	aligner->flow = flow;
	aligner->model = model;
	aligner->pass = malloc(flow->nr_nodes);
	aligner->scratch = malloc(flow->nr_nodes);
	aligner->candidates = calloc(flow->nr_nodes, 2 * sizeof(*aligner->candidates));
	if (!aligner->pass || !aligner->scratch || !aligner->candidates)
		return -ENOMEM;

	for (uint32_t i = 0; i < flow->nr_nodes; i++) {
		int cost = model->pass(model, &flow->nodes[i]);

		if (cost < 0)
			return cost;
		aligner->pass[i] = cost;
	}
	*ret = take(aligner);
	return 0;
}

void aligner_free(struct aligner *aligner)
{
	if (!aligner)
		return;
	forget(aligner);
	free(aligner->pass);
	free(aligner->scratch);
	free(aligner->candidates);
	free(aligner);
}

/* Returns the stored copy of @data, or NULL if out of memory. */
static void *remember(struct aligner *aligner, struct map *map, uint64_t key1, uint64_t key2,
		      const void *data, size_t size)
{
	void *copy = arena_copy(&aligner->arena, data, size);

	aligner->used += size + 2 * sizeof(struct map_entry);
	return copy && !map_put(map, key1, key2, copy) ? copy : NULL;
}

static const uint8_t *intern_scratch(struct aligner *aligner)
{
	size_t size = aligner->flow->nr_nodes;
	uint64_t hash = hash_bytes(aligner->scratch, size);

	for (uint64_t probe = 0;; probe++) {
		const uint8_t *vector = map_get(&aligner->vectors, hash, probe);

		if (!vector)
			return remember(aligner, &aligner->vectors, hash, probe, aligner->scratch,
					size);
		if (!memcmp(vector, aligner->scratch, size))
			return vector;
	}
}

static bool lower(uint8_t *cost, unsigned int to)
{
	if (to >= *cost)
		return false;
	*cost = to;
	return true;
}

/* Spreads the costs in the scratch vector along the edges, and interns it. */
static const uint8_t *spread_costs(struct aligner *aligner, uint8_t *least)
{
	const struct flow *flow = aligner->flow;
	uint8_t *costs = aligner->scratch;
	uint32_t from = 0;

	*least = COST_NEVER;
	for (uint32_t i = 0; i < flow->nr_nodes; i++)
		lower(least, costs[i]);

	while (from < flow->nr_nodes) {
		uint32_t again = flow->nr_nodes;

		for (uint32_t i = from; i < flow->nr_nodes; i++) {
			const struct flow_node *node = &flow->nodes[i];
			unsigned int cost = costs[i] + aligner->pass[i];

			if (cost > *least + (unsigned int)ALIGN_BEAM)
				continue;
			for (uint32_t j = 0; j < node->nr_next; j++)
				if (lower(&costs[node->next[j]], cost) && node->next[j] < i)
					again = min(again, node->next[j]);
		}
		from = again;
	}
	for (uint32_t i = 0; i < flow->nr_nodes; i++)
		costs[i] = costs[i] > *least + ALIGN_BEAM ? COST_NEVER : costs[i] - *least;
	return intern_scratch(aligner);
}

static const uint8_t *start(struct aligner *aligner, bool at_entry)
{
	uint8_t least;

	if (!aligner->starts[at_entry]) {
		memset(aligner->scratch, at_entry ? COST_NEVER : 0, aligner->flow->nr_nodes);
		aligner->scratch[FLOW_ENTRY] = 0;
		aligner->starts[at_entry] = spread_costs(aligner, &least);
	}
	return aligner->starts[at_entry];
}

static int get_letter(struct aligner *aligner, const void *callee, const struct letter **ret)
{
	struct letter *letter = map_get(&aligner->letters, map_key(callee), 0);
	const struct flow *flow = aligner->flow;
	size_t size = sizeof(*letter) + flow->nr_nodes * sizeof(struct price);
	struct align_model *model = aligner->model;
	int stray;

	*ret = letter;
	if (letter)
		return 0;
	stray = model->stray(model, callee);
	if (stray < 0)
		return stray;
	letter = arena_alloc(&aligner->arena, size);
	if (!letter)
		return -ENOMEM;
	aligner->used += size;
	letter->callee = callee;
	letter->stray = stray;

	for (uint32_t i = 0; i < flow->nr_nodes; i++) {
		int err;

		letter->prices[i] = (struct price){ COST_NEVER, COST_NEVER };
		if (!flow_is_call(&flow->nodes[i]))
			continue;
		err = model->price(model, &flow->nodes[i], callee, &letter->prices[i]);
		if (err)
			return err;
	}
	*ret = letter;
	return map_put(&aligner->letters, map_key(callee), 0, letter);
}

static int step_forward(struct aligner *aligner, const uint8_t *from, const void *callee,
			const struct forward **ret)
{
	struct forward forward = { .from = from };
	const struct flow *flow = aligner->flow;
	uint8_t *to = aligner->scratch;
	int err;

	err = get_letter(aligner, callee, &forward.letter);
	if (err)
		return err;

	memset(to, COST_NEVER, flow->nr_nodes);
	for (uint32_t i = 0; i < flow->nr_nodes; i++) {
		const struct price *price = &forward.letter->prices[i];
		const struct flow_node *node = &flow->nodes[i];

		lower(&to[i], from[i] + min(price->again, forward.letter->stray));
		for (uint32_t j = 0; price->once != COST_NEVER && j < node->nr_next; j++)
			lower(&to[node->next[j]], from[i] + price->once);
	}
	forward.to = spread_costs(aligner, &forward.least);
	if (!forward.to)
		return -ENOMEM;
	*ret = remember(aligner, &aligner->forwards, map_key(from), map_key(callee), &forward,
			sizeof(forward));
	return *ret ? 0 : -ENOMEM;
}

/* The slack of a way that reaches @node at @cost, given the least @costs and the @slack there. */
static unsigned int slack_at(const uint8_t *costs, const uint8_t *slack, uint32_t node, int cost)
{
	if (slack[node] == COST_NEVER || cost + slack[node] - costs[node] > ALIGN_MARGIN)
		return COST_NEVER;
	return cost + slack[node] - costs[node];
}

static unsigned int slack_after(const uint8_t *costs, const uint8_t *slack,
				const struct flow_node *node, int cost)
{
	unsigned int least = COST_NEVER;

	for (uint32_t i = 0; i < node->nr_next; i++)
		least = min(least, slack_at(costs, slack, node->next[i], cost));
	return least;
}

/* Spreads the slack in the scratch vector against the edges, and interns it. */
static const uint8_t *spread_slack(struct aligner *aligner, const uint8_t *costs)
{
	const struct flow *flow = aligner->flow;
	uint8_t *slack = aligner->scratch;
	bool changed = true;

	while (changed) {
		changed = false;
		for (uint32_t i = flow->nr_nodes; i--;) {
			unsigned int by_passing;

			if (costs[i] == COST_NEVER || !slack[i])
				continue;
			by_passing = slack_after(costs, slack, &flow->nodes[i],
						 costs[i] + aligner->pass[i]);
			changed |= lower(&slack[i], by_passing);
			if (!by_passing && aligner->pass[i])
				aligner->model->passed(aligner->model, &flow->nodes[i],
						       aligner->pass[i]);
		}
	}
	return intern_scratch(aligner);
}

static const uint8_t *finish(struct aligner *aligner, const uint8_t *costs, bool at_exit)
{
	const uint8_t *slack = map_get(&aligner->ends, map_key(costs), at_exit);

	if (slack)
		return slack;
	for (uint32_t i = 0; i < aligner->flow->nr_nodes; i++) {
		if (at_exit && costs[FLOW_EXIT] != COST_NEVER)
			aligner->scratch[i] = i == FLOW_EXIT ? 0 : COST_NEVER;
		else
			aligner->scratch[i] = costs[i] <= ALIGN_MARGIN ? costs[i] : COST_NEVER;
	}
	slack = spread_slack(aligner, costs);
	if (!slack || map_put(&aligner->ends, map_key(costs), at_exit, (void *)slack))
		return NULL;
	return slack;
}

static int step_backward(struct aligner *aligner, const struct forward *forward,
			 const uint8_t *after, const struct backward **ret)
{
	const struct letter *letter = forward->letter;
	const struct flow *flow = aligner->flow;
	struct backward backward;
	bool may_stray = false;
	size_t count = 0;
	int err;

	for (uint32_t i = 0; i < flow->nr_nodes; i++) {
		const struct flow_node *node = &flow->nodes[i];
		int cost = forward->from[i] - forward->least;
		unsigned int once, again, stray;

		aligner->scratch[i] = COST_NEVER;
		if (forward->from[i] == COST_NEVER)
			continue;
		once = slack_after(forward->to, after, node, cost + letter->prices[i].once);
		again = slack_at(forward->to, after, i, cost + letter->prices[i].again);
		stray = slack_at(forward->to, after, i, cost + letter->stray);
		if (once != COST_NEVER)
			aligner->candidates[count++] = (struct site_match){ node, false };
		if (again != COST_NEVER)
			aligner->candidates[count++] = (struct site_match){ node, true };
		may_stray |= stray != COST_NEVER;
		lower(&aligner->scratch[i], once);
		lower(&aligner->scratch[i], min(again, stray));
	}
	backward.slack = spread_slack(aligner, forward->from);
	if (!backward.slack)
		return -ENOMEM;
	err = aligner->model->judge(aligner->model, letter->callee, aligner->candidates, count,
				    may_stray, &backward.result);
	if (err)
		return err;
	*ret = remember(aligner, &aligner->backwards, map_key(forward), map_key(after), &backward,
			sizeof(backward));
	return *ret ? 0 : -ENOMEM;
}

int aligner_run(struct aligner *aligner, const void **items, size_t count, unsigned int ends)
{
	const uint8_t *costs, *slack;
	int err;

	if (aligner->used > MEMORY_LIMIT)
		forget(aligner);
	costs = start(aligner, ends & ALIGN_FROM_ENTRY);
	if (!costs)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		const struct forward *step;

		step = map_get(&aligner->forwards, map_key(costs), map_key(items[i]));
		err = step ? 0 : step_forward(aligner, costs, items[i], &step);
		if (err)
			return err;
		items[i] = step;
		costs = step->to;
	}

	slack = finish(aligner, costs, ends & ALIGN_TO_EXIT);
	if (!slack)
		return -ENOMEM;
	for (size_t i = count; i--;) {
		const struct backward *step;

		step = map_get(&aligner->backwards, map_key(items[i]), map_key(slack));
		err = step ? 0 : step_backward(aligner, items[i], slack, &step);
		if (err)
			return err;
		items[i] = step->result;
		slack = step->slack;
	}
	return 0;
}
