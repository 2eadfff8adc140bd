// SPDX-License-Identifier: GPL-2.0-only
/* Searches the calls behind a routine breadth first, and follows the ways that lead to a callee. */
#include "infer/reach.h"

/* Any function may be hidden by a filter, and most lead almost everywhere: follow few of them. */
#define MAX_HIDDEN_IN_A_ROW 2
#define MAX_FOLLOWED 256

struct reach_search {
	struct reach *reach;
	struct routine *root;
	struct queued_routine {
		struct routine *routine;
		unsigned int nr_hidden;
	} queue[MAX_FOLLOWED];
	size_t count;
	bool is_open;
};

/* The values in reach.found. The key of a routine's default answer has no name. */
static enum reach_answer answers[] = { REACH_NO, REACH_PERHAPS, REACH_YES };

void reach_forget(struct reach *reach)
{
	map_clear(&reach->found);
}

bool reach_looks_through(const struct reach *reach, const struct routine *routine)
{
	if (!routine)
		return false;
	return !routine->has_hook ||
	       (reach->seen && !map_get(reach->seen, map_key(routine->name), 0));
}

static void enqueue(struct reach_search *search, struct routine *routine, unsigned int nr_hidden)
{
	nr_hidden += routine->has_hook;
	if (routine->code && nr_hidden <= MAX_HIDDEN_IN_A_ROW && search->count < MAX_FOLLOWED)
		search->queue[search->count++] = (struct queued_routine){ routine, nr_hidden };
	else
		search->is_open = true;
}

static int search_routine(struct reach_search *search, const struct queued_routine *visit)
{
	struct reach *reach = search->reach;
	const struct flow *flow;
	int err = flow_get(reach->program, visit->routine, &flow);

	if (err)
		return err;
	search->is_open |= !flow->complete;
	for (uint32_t i = 0; i < flow->nr_nodes; i++) {
		struct routine *target = flow->nodes[i].target;

		search->is_open |= flow->nodes[i].kind == FLOW_INDIRECT ||
				   flow->nodes[i].kind == FLOW_PATCHED;
		if (!target || map_get(&reach->found, map_key(search->root), map_key(target->name)))
			continue;
		if (map_put(&reach->found, map_key(search->root), map_key(target->name),
			    &answers[REACH_YES]))
			return -ENOMEM;
		if (reach_looks_through(reach, target))
			enqueue(search, target, visit->nr_hidden);
	}
	return 0;
}

static int search_from(struct reach *reach, struct routine *root)
{
	struct reach_search search = { .reach = reach, .root = root };

	enqueue(&search, root, 0);
	for (size_t i = 0; i < search.count; i++) {
		int err = search_routine(&search, &search.queue[i]);

		if (err)
			return err;
	}
	return map_put(&reach->found, map_key(root), 0,
		       &answers[search.is_open ? REACH_PERHAPS : REACH_NO]);
}

int reach_behind(struct reach *reach, struct routine *routine, const char *name)
{
	const enum reach_answer *otherwise;

	while (!(otherwise = map_get(&reach->found, map_key(routine), 0))) {
		int err = search_from(reach, routine);

		if (err)
			return err;
	}
	return map_get(&reach->found, map_key(routine), map_key(name)) ? REACH_YES :
									 (int)*otherwise;
}

int reach_leads_to(struct reach *reach, const struct flow_node *node, const char *name)
{
	int answer;

	if (node->target && node->target->name == name)
		return true;
	if (!reach_looks_through(reach, node->target))
		return false;
	answer = reach_behind(reach, node->target, name);
	return answer < 0 ? answer : answer == REACH_YES;
}

int reach_may_lead_to(struct reach *reach, const struct flow_node *node, const char *name)
{
	int answer;

	if (node->kind != FLOW_DIRECT || node->target->name == name)
		return flow_is_call(node);
	if (!reach_looks_through(reach, node->target))
		return false;
	answer = reach_behind(reach, node->target, name);
	return answer < 0 ? answer : answer != REACH_NO;
}

void trail_clear(struct trail *trail)
{
	free(trail->places);
	free(trail->nodes);
}

int trail_add(struct trail *trail, const struct flow_node *node)
{
	if (array_reserve(&trail->nodes, &trail->nodes_capacity, trail->nr_nodes + 1))
		return -ENOMEM;
	trail->nodes[trail->nr_nodes++] = node;
	return 0;
}

/* Adds the places of all nodes, or of none if one lies outside @routine. Returns which. */
static int add_places(struct trail *trail, const struct routine *routine)
{
	if (array_reserve(&trail->places, &trail->capacity, trail->count + trail->nr_nodes))
		return -ENOMEM;
	for (size_t i = 0; i < trail->nr_nodes; i++) {
		const struct place **place = &trail->places[trail->count + i];
		int err = object_place_at(routine->code->object, trail->nodes[i]->addr, place);

		if (err)
			return err;
		if (!*place || code_symbol_of((*place)->host)->address != routine->address)
			return false;
	}
	trail->count += trail->nr_nodes;
	return true;
}

static size_t count_jumps(const struct trail *trail)
{
	size_t count = 0;

	for (size_t i = 0; i < trail->nr_nodes; i++)
		count += trail->nodes[i]->tail;
	return count;
}

static struct routine *only_target(const struct trail *trail)
{
	for (size_t i = 1; i < trail->nr_nodes; i++)
		if (trail->nodes[i]->target != trail->nodes[0]->target)
			return NULL;
	return trail->nodes[0]->target;
}

static int add_leading_nodes(struct trail *trail, struct reach *reach, struct routine *routine,
			     const char *name)
{
	const struct flow *flow;
	int err = flow_get(reach->program, routine, &flow);

	trail->nr_nodes = 0;
	for (uint32_t i = 0; !err && flow->complete && i < flow->nr_nodes; i++) {
		int leads = reach_leads_to(reach, &flow->nodes[i], name);

		err = leads > 0 ? trail_add(trail, &flow->nodes[i]) : leads;
	}
	return err;
}

int trail_follow(struct trail *trail, struct reach *reach, struct routine *routine,
		 const char *name)
{
	for (int hop = 0; hop < ROUTE_MAX_PLACES && trail->nr_nodes; hop++) {
		/* An untraced function that has left by a jump is no longer on the stack. */
		size_t nr_jumps = hop ? count_jumps(trail) : 0;
		int goes_on = nr_jumps ? nr_jumps == trail->nr_nodes : add_places(trail, routine);
		struct routine *next = only_target(trail);
		int err;

		if (goes_on <= 0)
			return goes_on;
		if (!name || !next || next == routine || next->name == name || !next->code)
			break;
		routine = next;
		err = add_leading_nodes(trail, reach, routine, name);
		if (err)
			return err;
	}
	return 0;
}
