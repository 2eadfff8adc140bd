// SPDX-License-Identifier: GPL-2.0-only
#include "infer/skipped.h"

#include <fnmatch.h>

#include "infer/cache.h"
#include "infer/site_question.h"
#include "symbols/kernel.h"

struct skip_search {
	struct program *program;
	const struct routine *goal;
	bool unknown_may_lead; /* to the goal: a pointer, or code that cannot be followed */
	struct map visited; /* by routine, and whether a call may still be made */
	const struct place **places; /* the candidates in each skipped function */
	size_t nr_places, capacity;
};

static void skip_search_clear(struct skip_search *search)
{
	map_clear(&search->visited);
	free(search->places);
}

static int may_lead_to_goal(struct skip_search *search, const struct flow_node *node, bool may_call,
			    unsigned int depth);

static int may_reach_goal(struct skip_search *search, struct routine *routine, bool may_call,
			  unsigned int depth)
{
	const struct flow *flow;
	int found;

	if (routine == search->goal)
		return true;
	if (!routine->code || depth > MAX_SKIPPED)
		return search->unknown_may_lead;
	if (map_get(&search->visited, map_key(routine), may_call))
		return false;
	found = map_put(&search->visited, map_key(routine), may_call, routine);
	if (!found)
		found = flow_get(search->program, routine, &flow);
	if (found)
		return found;
	for (uint32_t i = 0; !found && i < flow->nr_nodes; i++)
		found = may_lead_to_goal(search, &flow->nodes[i], may_call, depth + 1);
	return found ? found : !flow->complete && search->unknown_may_lead;
}

/* Whether @node can get to the goal by jumps, with one call among them if @may_call; or an error. */
static int may_lead_to_goal(struct skip_search *search, const struct flow_node *node, bool may_call,
			    unsigned int depth)
{
	if (!flow_is_call(node) || !(node->tail || may_call))
		return false;
	if (node->kind != FLOW_DIRECT)
		return search->unknown_may_lead;
	return may_reach_goal(search, node->target, may_call && node->tail, depth);
}

static int add_place(struct skip_search *search, const struct routine *routine,
		     const struct flow_node *node)
{
	const struct place *place;
	int err = object_place_at(routine->code->object, node->addr, &place);

	if (err)
		return err;
	if (!place || code_symbol_of(place->host)->address != routine->address)
		return -ENOENT;
	if (array_reserve(&search->places, &search->capacity, search->nr_places + 1))
		return -ENOMEM;
	search->places[search->nr_places++] = place;
	return 0;
}

static bool go_the_same_way(const struct flow_node *a, const struct flow_node *b)
{
	return a->kind == FLOW_DIRECT && b->kind == FLOW_DIRECT && a->target == b->target &&
	       a->tail == b->tail;
}

/*
 * x86 jumps to every system call from one function, and some of them end in a jump through a pointer.
 * That may lead anywhere, but not to the function that holds the body of another system call.
 */
static bool dispatches_to_body(const struct routine *routine, const struct routine *goal)
{
	static const char *const bodies[] = { "ksys_*", "__*sys_*", "do_*", "kernel_clone" };

	if (fnmatch("*[0-9]_sys_call", routine->name, 0))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(bodies); i++) {
		if (!fnmatch(bodies[i], goal->name, 0))
			return true;
	}
	return false;
}

/*
 * Adds the places from which @routine may have gone on. Sets *@next to one of them if they all go
 * to one function, and else to NULL. Returns -ENOENT if one has no place.
 */
static int add_exits(struct skip_search *search, struct routine *routine, bool may_call,
		     const struct flow_node **next)
{
	const struct flow_node *first = NULL;
	const struct flow *flow;
	bool agree = true;
	int err = flow_get(search->program, routine, &flow);

	map_clear(&search->visited);
	search->unknown_may_lead = !dispatches_to_body(routine, search->goal);
	for (uint32_t i = 0; !err && flow->complete && i < flow->nr_nodes; i++) {
		const struct flow_node *node = &flow->nodes[i];
		int leads = may_lead_to_goal(search, node, may_call, 0);

		err = leads > 0 ? add_place(search, routine, node) : leads;
		if (leads <= 0)
			continue;
		/* A search that ended early has left routines marked that do lead there. */
		map_clear(&search->visited);
		first = first ?: node;
		agree &= go_the_same_way(first, node);
	}
	*next = agree ? first : NULL;
	return err;
}

/* The direct call that ends at @place, or NULL. */
static int find_call(struct skip_search *search, const struct place *place,
		     const struct flow_node **ret)
{
	struct routine *routine;
	const struct flow *flow;
	int err = program_routine_of(search->program, place->host, &routine);

	*ret = NULL;
	if (err || !routine)
		return err;
	err = flow_get(search->program, routine, &flow);
	for (uint32_t i = 0; !err && i < flow->nr_nodes; i++) {
		const struct flow_node *node = &flow->nodes[i];

		if (!flow_is_call(node) || node->addr != code_place_of(place)->address)
			continue;
		/* The kernel may have patched in any one of several calls. */
		if (node->kind != FLOW_DIRECT || (*ret && (*ret)->target != node->target)) {
			*ret = NULL;
			break;
		}
		*ret = node;
	}
	return err;
}

static int follow_code(struct skip_search *search, const struct stack_gap *gap)
{
	const struct image *image = code_symbol_of(gap->place->host)->object->image;
	bool may_call = gap->interrupted && !image_section_named(image, ".orc_unwind");
	const struct flow_node *node;
	int err = find_call(search, gap->place, &node);

	for (int hop = 0; !err && hop < MAX_SKIPPED; hop++) {
		size_t nr_certain = search->nr_places;

		if (!node || node->target == search->goal || !node->target->code)
			break;
		if (hop)
			may_call &= node->tail;
		err = add_exits(search, node->target, may_call, &node);
		if (err == -ENOENT) {
			search->nr_places = nr_certain;
			return 0;
		}
	}
	return err;
}

/* Leaves *@ret alone if nothing is found. That is not stored, as no answer says the same. */
static int work_out(struct symbols *symbols, const struct stack_gap *gap,
		    const struct question *question, const struct answer **ret)
{
	struct skip_search search __cleanup(skip_search_clear) = {};
	struct code_cache *cache = code_cache_of(symbols);
	struct routine *goal;
	int err;

	if (!cache)
		return -ENOMEM;
	err = program_routine_of(&cache->program, gap->callee, &goal);
	if (err || !goal)
		return err;
	search.program = &cache->program;
	search.goal = goal;
	err = follow_code(&search, gap);
	if (err || !search.nr_places)
		return err;
	*ret = symbols_remember(symbols, question, search.places, search.nr_places);
	return *ret ? 0 : -ENOMEM;
}

/* Most calls go straight to the next function on the stack, which takes no disassembly to see. */
static bool may_skip(const struct stack_gap *gap)
{
	const struct branch *branch = &code_place_of(gap->place)->branch;
	const struct function *callee = gap->callee->function;

	if (branch->kind != BRANCH_CALL)
		return false;
	if (branch->import)
		return branch->import != callee->name;
	return callee->module != gap->place->host->function->module ||
	       branch->target != code_symbol_of(gap->callee)->address;
}

/* Makes one place of each function's candidates, with the inlined frames that they share. */
static int merge_candidates(const struct answer *answer, const struct place **places)
{
	int count = 0;

	for (size_t start = 0, end; start < answer->nr_places && count < MAX_SKIPPED; start = end) {
		const struct route *route;

		end = start + 1;
		while (end < answer->nr_places &&
		       answer->places[end]->host == answer->places[start]->host)
			end++;
		route = route_get(answer->places + start, end - start);
		if (!route)
			return -ENOMEM;
		places[count++] = &route->places[0];
	}
	return count;
}

int find_skipped(struct symbols *symbols, const struct stack_gap *gap,
		 const struct place *places[MAX_SKIPPED])
{
	const struct answer *answer;
	struct question question;
	int err;

	if (!may_skip(gap))
		return 0;
	err = site_question(gap->interrupted ? QUESTION_SKIPPED_TO_INTERRUPTED : QUESTION_SKIPPED,
			    gap->site, gap->place, gap->callee, &question);
	if (err)
		return err;
	answer = symbols_recall(symbols, &question);
	if (!answer && kernel_object_of(symbols_kernel(symbols), gap->place->host)) {
		err = work_out(symbols, gap, &question, &answer);
		if (err)
			return err;
	}
	return answer ? merge_candidates(answer, places) : 0;
}
