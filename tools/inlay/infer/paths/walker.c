// SPDX-License-Identifier: GPL-2.0-only
/* Merges paths where they meet, and keeps the nodes that are still to be gone on from. */
#include "infer/paths/walker.h"

/* So many states with the same makers are kept apart at one node. Further ones are merged. */
#define MAX_APART 4
#define MAX_STATES 64

bool search_check(struct path_search *search, int err)
{
	if (!search->err)
		search->err = search->machine.is_out_of_memory ? -ENOMEM : err;
	return !search->err;
}

void *search_alloc(struct path_search *search, size_t size)
{
	void *memory = arena_alloc(&search->machine.arena, size);

	return search_check(search, memory ? 0 : -ENOMEM) ? memory : NULL;
}

void path_search_clear(struct path_search *search)
{
	map_clear(&search->scripts);
	map_clear(&search->activations);
	map_clear(&search->nodes);
	map_clear(&search->too_large);
	machine_clear(&search->machine);
}

void walker_copy(struct walker *to, const struct walker *from)
{
	to->search = from->search;
	to->activation = from->activation;
	to->from = from->from;
	to->cue = from->cue;
	to->cost = from->cost;
	state_copy(&to->state, &from->state);
}

/* In this order, a node is mostly taken only when all that leads to it has been. */
static bool comes_before(const struct path_node *a, const struct path_node *b)
{
	return a->cue != b->cue ? a->cue < b->cue : a->step->rank > b->step->rank;
}

static void make_pending(struct walker *walker, struct path_node *node)
{
	struct path_node **link = &walker->activation->pending;
	unsigned int passed = 0;

	if (node->is_pending)
		return;
	for (; *link && comes_before(*link, node); link = &(*link)->next_pending)
		passed++;
	walker->search->work += passed / 32;
	node->is_pending = true;
	node->next_pending = *link;
	*link = node;
}

static uint64_t node_key(const struct walker *walker, const struct path_step *step)
{
	const struct script *script = walker->activation->script;

	return step->rank | (script ? (uint64_t)(walker->cue - script->cues) << 32 : 0);
}

static struct path_node *new_node(struct walker *walker, const struct path_step *step,
				  struct path_node *alike)
{
	struct path_search *search = walker->search;
	struct activation *activation = walker->activation;
	struct path_node *node = search_alloc(search, sizeof(*node));

	if (!node)
		return NULL;
	node->step = step;
	node->cue = walker->cue;
	node->cost = walker->cost;
	node->next_alike = alike;
	node->state = state_keep(&search->machine, &walker->state);
	if (!search_check(search, map_put(&search->nodes, map_key(activation),
					  node_key(walker, step), node)))
		return NULL;
	if (step->kind == STEP_RETURN) {
		node->next_exit = activation->exits;
		activation->exits = node;
	}
	make_pending(walker, node);
	return node;
}

/* The node that stands for the walker's state at @step from now on. */
static struct path_node *find_node(struct walker *walker, const struct path_step *step)
{
	struct path_search *search = walker->search;
	struct path_node *first = map_get(&search->nodes, map_key(walker->activation),
					  node_key(walker, step));
	struct path_node *newest = NULL, *covering = NULL;
	unsigned int count = 0, nr_apart = 0;

	for (struct path_node *node = first; node; node = node->next_alike) {
		count++;
		search->work++;
		if (!state_has_same_makers(node->state, &walker->state))
			continue;
		if (!nr_apart++)
			newest = node;
		if (!state_covers(node->state, &walker->state))
			continue;
		if (state_covers(&walker->state, node->state))
			return node;
		covering = node;
	}
	if (nr_apart < (count < MAX_STATES / 2 ? MAX_APART : 1)) {
		if (count < MAX_STATES)
			return new_node(walker, step, first);
		walker->activation->gap = GAP_TOO_LARGE;
		return NULL;
	}
	if (covering)
		return covering;
	state_widen(&search->machine, newest->state, &walker->state);
	make_pending(walker, newest);
	return newest;
}

void walker_arrive_by(struct walker *walker, const struct path_step *step, struct path_edge way)
{
	struct activation *activation = walker->activation;
	struct path_edge *edge;
	struct path_node *node;

	if (!step || (step->kind == STEP_RETURN && activation->script &&
		      !activation->untraced_depth && walker->cue->kind != CUE_END))
		return;
	state_keep_live(&walker->state, step->live);
	node = find_node(walker, step);
	edge = node ? search_alloc(walker->search, sizeof(*edge)) : NULL;
	if (!edge)
		return;
	*edge = way;
	edge->next = node->edges;
	edge->from = walker->from;
	edge->cost = walker->cost;
	node->edges = edge;
	node->cost = min(node->cost, walker->cost);
}

void walker_arrive(struct walker *walker, const struct path_step *step)
{
	walker_arrive_by(walker, step, (struct path_edge){});
}
