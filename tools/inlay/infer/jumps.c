// SPDX-License-Identifier: GPL-2.0-only
/*
 * Searches a parent's machine code for the jump or call that leads to a function. DWARF's call sites
 * serve only where the code cannot be read: they say nothing of what untraced functions call, and
 * are missing for a jump in inline assembly, and in a kernel with reduced debug info.
 */
#include "infer/jumps.h"

#include <string.h>

#include "infer/cache.h"
#include "symbols/answers.h"
#include "symbols/dwarf/call_sites.h"
#include "symbols/kernel.h"

struct site_search {
	const struct symbol *parent;
	const char *name, *source_name; /* of what is searched for */
	bool tail;
	struct trail trail;
};

/* For a tail call, a jump through a pointer counts. For an untraced caller, only direct calls do. */
static int is_candidate(const struct site_search *search, struct reach *reach,
			const struct flow_node *node)
{
	if (!search->tail)
		return reach_leads_to(reach, node, search->name);
	return node->tail ? reach_may_lead_to(reach, node, search->name) : false;
}

static int search_flow(struct site_search *search, struct reach *reach, struct routine *routine)
{
	const struct flow *flow = routine->flow;

	for (uint32_t i = 0; i < flow->nr_nodes; i++) {
		int found = is_candidate(search, reach, &flow->nodes[i]);

		if (found > 0)
			found = trail_add(&search->trail, &flow->nodes[i]);
		if (found < 0)
			return found;
	}
	return trail_follow(&search->trail, reach, routine, search->tail ? NULL : search->name);
}

static int note_site(const struct call_site *site, void *context)
{
	struct site_search *search = context;
	struct trail *trail = &search->trail;
	size_t len = symbol_base_length(search->source_name);
	const struct place *place;
	int err;

	if (search->tail ? !site->tail : !site->callee)
		return 0;
	if (site->callee &&
	    (strncmp(site->callee, search->source_name, len) != 0 || site->callee[len]))
		return 0;
	err = object_place_at(code_symbol_of(search->parent)->object, site->address, &place);
	if (err || !place || place->host != search->parent)
		return err;
	if (array_reserve(&trail->places, &trail->capacity, trail->count + 1))
		return -ENOMEM;
	trail->places[trail->count++] = place;
	return 0;
}

static int run_search(struct symbols *symbols, struct site_search *search, bool filtered)
{
	struct code_cache *cache = code_cache_of(symbols);
	const struct flow *flow = NULL;
	struct routine *routine;
	int err;

	if (!cache)
		return -ENOMEM;
	err = program_routine_of(&cache->program, search->parent, &routine);
	if (!err && routine)
		err = flow_get(&cache->program, routine, &flow);
	if (err)
		return err;
	if (flow && flow->complete)
		return search_flow(search, filtered ? &cache->any : &cache->untraced, routine);
	return call_sites_visit(search->parent, note_site, search);
}

static int work_out(struct symbols *symbols, const struct question *question, bool filtered,
		    const struct answer **ret)
{
	struct site_search search = { question->symbol,
				      .tail = question->kind == QUESTION_TAIL_JUMP };
	const struct symbol *goal = question->other;
	int err = 0;

	if (goal)
		search.name = goal->function->name;
	else
		err = routine_name_of(symbols, question->func, &search.name, &goal);
	if (err)
		return err;
	search.source_name = goal ? goal->function->source_name : search.name;

	err = run_search(symbols, &search, filtered);
	if (!err) {
		*ret = symbols_remember(symbols, question, search.trail.places, search.trail.count);
		err = *ret ? 0 : -ENOMEM;
	}
	trail_clear(&search.trail);
	return err;
}

static int ask(struct symbols *symbols, const struct question *question, bool filtered,
	       const struct route **ret)
{
	const struct answer *answer = symbols_recall(symbols, question);

	*ret = NULL;
	if (!answer && kernel_object_of(symbols_kernel(symbols), question->symbol)) {
		int err = work_out(symbols, question, filtered, &answer);

		if (err)
			return err;
	}
	if (!answer || !answer->nr_places)
		return 0;
	*ret = route_get(answer->places, answer->nr_places);
	return *ret ? 0 : -ENOMEM;
}

int route_to_tail_call(struct symbols *symbols, const struct symbol *parent,
		       const struct func_ref *callee, bool filtered, const struct route **ret)
{
	return ask(symbols, &(struct question){ QUESTION_TAIL_JUMP, parent, .func = callee },
		   filtered, ret);
}

int route_to_caller(struct symbols *symbols, const struct symbol *parent,
		    const struct symbol *untraced, bool filtered, const struct route **ret)
{
	return ask(symbols, &(struct question){ QUESTION_ONLY_CALL, parent, .other = untraced },
		   filtered, ret);
}
