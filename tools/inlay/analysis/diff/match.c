// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/match.h"

#include <errno.h>
#include <string.h>

struct match_builder {
	struct stack_match *match;
	struct map children; /* by parent and identity */
	size_t nr_runs;
};

static struct match_node *get_child(struct match_builder *builder, struct match_node *parent,
				    const struct identity *identity)
{
	struct stack_match *match = builder->match;
	struct match_node *node = map_get_or_new(&builder->children, map_key(parent), identity->id,
						 &match->arena, sizeof(*node));

	if (!node || node->runs)
		return node;
	if (array_reserve(&match->nodes, &match->capacity, match->nr_nodes + 1))
		return NULL;
	node->parent = parent;
	node->identity = identity;
	node->depth = parent ? parent->depth + 1 : 0;
	node->runs = arena_alloc(&match->arena, builder->nr_runs * sizeof(*node->runs));
	match->nodes[match->nr_nodes++] = node;
	return node->runs ? node : NULL;
}

/* Half of what a call costs the tracer is charged to the call, and half to its traced parent. */
static void charge_parent(const struct diff_run *run, struct match_node *const *nodes, size_t index,
			  size_t column)
{
	double calls = run->stacks[index].calls;

	do
		index = run->stacks[index].parent;
	while (index && run->stacks[index].kind != FRAME_TRACED);
	nodes[index]->runs[column].charges += calls / 2;
}

static int add_run(struct match_builder *builder, enum diff_side side, const struct diff_run *run,
		   size_t column)
{
	struct match_node **nodes __cleanup(memory_release) = calloc(run->nr_stacks,
								     sizeof(*nodes));
	struct stack_match *match = builder->match;

	if (!nodes)
		return -ENOMEM;

	for (size_t i = 0; i < run->nr_stacks; i++) {
		const struct run_stack *stack = &run->stacks[i];
		const struct identity *identity = identity_of(&match->identities, side,
							      stack->function);
		struct match_node *parent = i ? nodes[stack->parent] : NULL;
		bool is_part = stack->parent && parent && parent->identity == identity &&
			       function_is_split_off(stack->function);
		struct observation *observed;

		if (!i && match->nr_nodes)
			nodes[i] = match->nodes[0];
		else
			nodes[i] = is_part ? parent : get_child(builder, parent, identity);
		if (!nodes[i])
			return -ENOMEM;

		nodes[i]->kinds[side] |= BIT(stack->kind);
		observed = &nodes[i]->runs[column];
		observed->self += stack->self;
		observed->variance += stack->variance;
		observed->charges += stack->calls / 2;
		/* A part goes on with the call that its head began. */
		if (!is_part || run->stacks[stack->parent].kind != FRAME_TRACED)
			observed->calls += stack->calls;
		if (stack->calls)
			charge_parent(run, nodes, i, column);
	}
	return 0;
}

static int order_by_level(const void *left, const void *right)
{
	const struct match_node *a = *(struct match_node *const *)left;
	const struct match_node *b = *(struct match_node *const *)right;

	return compare(a->depth, b->depth) ?: compare(a->identity->id, b->identity->id);
}

/* Each node takes the next free stretch of places under its parent. No recursion: stacks are deep. */
static int sort_depth_first(struct stack_match *match)
{
	uint32_t *taken __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*taken));
	struct match_node **sorted __cleanup(memory_release) = calloc(match->nr_nodes,
								      sizeof(*sorted));

	if (!taken || !sorted)
		return -ENOMEM;
	array_sort(match->nodes, match->nr_nodes, sizeof(*match->nodes), order_by_level);
	for (size_t i = match->nr_nodes; i-- > 1;)
		match->nodes[i]->parent->nr_below += match->nodes[i]->nr_below + 1;
	for (size_t i = 1; i < match->nr_nodes; i++) {
		struct match_node *node = match->nodes[i];
		uint32_t parent = node->parent->id;

		node->id = parent + 1 + taken[parent];
		taken[parent] += node->nr_below + 1;
		sorted[node->id] = node;
	}
	memcpy(match->nodes + 1, sorted + 1, (match->nr_nodes - 1) * sizeof(*sorted));
	return 0;
}

int match_build(struct stack_match *match, const struct series pair[NR_SIDES], bool same_build)
{
	struct match_builder builder = { match,
					 {},
					 pair[SIDE_BASE].nr_runs + pair[SIDE_NEW].nr_runs };
	int err = identities_build(&match->identities, pair, same_build);
	size_t column = 0;

	for_each_side(side) {
		for (size_t i = 0; i < pair[side].nr_runs && !err; i++)
			err = add_run(&builder, side, &pair[side].runs[i], column++);
	}
	map_clear(&builder.children);
	return err ? err : sort_depth_first(match);
}

void match_clear(struct stack_match *match)
{
	identities_clear(&match->identities);
	free(match->nodes);
	arena_clear(&match->arena);
	*match = (struct stack_match){};
}

enum frame_kind match_node_kind(const struct match_node *node)
{
	if (!node->kinds[SIDE_NEW] && node->inlined[SIDE_NEW] && node->time_hidden)
		return FRAME_INLINE;
	/* Of several kinds, the first in the enum: a traced call before an inlined copy. */
	return __builtin_ctz(node->kinds[SIDE_NEW] ?: node->kinds[SIDE_BASE]);
}
