// SPDX-License-Identifier: GPL-2.0-only
/*
 * Aligns each parent's callees with its code, and watches for signs of a filter or another build.
 *
 * A parent is first aligned strictly: each traceable function on its path must be among the callees.
 * If that cannot be, a filter may have hidden some, so it is aligned again with every function that
 * the trace has not shown taken as untraced. Calls can be lost, but a callee that fits nowhere
 * even then speaks for another build.
 */
#include "infer/infer.h"

#include <string.h>

#include "infer/cache.h"
#include "infer/costs.h"
#include "symbols/kernel.h"
#include "util/containers/intern.h"
#include "util/text/prefix.h"

/* Once this many parents have needed it, all are aligned as if filtered. */
#define PARENTS_THAT_SHOW_A_FILTER 3
/* So many functions that do not fit, and so great a part of all, are no accident. */
#define MISFITS_THAT_SHOW_ANOTHER_BUILD 4
#define MISFIT_PERCENT 2
/* Unfiltered, about half of the sites in a parent call a function that the trace shows somewhere. */
#define SHOWN_PERCENT 30

struct callee {
	const struct func_ref *func;
	const char *name; /* as routines have it */
	const struct symbol *symbol;
	int stray_cost; /* 0 until it is asked for */
};

/* How many parents in vmlinux, or in one module, have callees that their code cannot call. */
struct misfit_count {
	size_t nr_parents, nr_misfits;
};

struct parent {
	struct align_model model;
	struct inference *inference;
	const struct symbol *symbol;
	struct routine *routine; /* NULL if its code is of no use */
	struct misfit_count *misfits; /* of its object */
	struct reach *reach;
	struct aligner *aligner;
	unsigned int generation; /* of inference.lenient, when the aligner was made */
	const char *misfit; /* a callee that it cannot have called */
	const char *missing; /* a function that it must have called */
	bool is_counted;
};

struct inference {
	struct symbols *symbols;
	struct kernel *kernel;
	struct code_cache *cache;
	struct callee **callees; /* by the intern_id() of their func */
	size_t capacity;
	struct map parents; /* by symbol */
	struct map misfits; /* the callees that were counted, by name */
	struct map misfit_counts; /* by object */
	struct arena arena;

	struct map seen; /* the callees, by name */
	struct map settled; /* as much of that as the lenient aligners know */
	struct reach lenient;
	unsigned int generation;
	size_t nr_lenient;
	size_t nr_lacking; /* of the callees, those that vmlinux should have and does not */
	bool filtered;
};

const char *inference_obstacle(struct symbols *symbols)
{
	const struct kernel *kernel = symbols_kernel(symbols);
	const struct symbol *symbol;

	if (kernel->fit.stored && !kernel->fit.path)
		return "the symbols in a recording hold no code; name its vmlinux with -k";
	if (symbols_find_global(symbols, "schedule", &symbol) || !symbol ||
	    !kernel_object_of(kernel, symbol))
		return decoder_obstacle(EM_X86_64);
	return program_obstacle(kernel_object_of(kernel, symbol));
}

int inference_new(struct symbols *symbols, bool filtered, struct inference **ret)
{
	struct code_cache *cache = code_cache_of(symbols);
	struct inference *inference = cache ? calloc(1, sizeof(*inference)) : NULL;

	if (!inference)
		return -ENOMEM;
	inference->symbols = symbols;
	inference->kernel = symbols_kernel(symbols);
	inference->cache = cache;
	inference->lenient.program = &cache->program;
	inference->lenient.seen = &inference->settled;
	inference->filtered = filtered;
	*ret = inference;
	return 0;
}

void inference_free(struct inference *inference)
{
	if (!inference)
		return;
	map_for_each(entry, &inference->parents)
		aligner_free(((struct parent *)entry->value)->aligner);
	map_clear(&inference->parents);
	map_clear(&inference->misfits);
	map_clear(&inference->misfit_counts);
	map_clear(&inference->seen);
	map_clear(&inference->settled);
	reach_forget(&inference->lenient);
	arena_clear(&inference->arena);
	free(inference->callees);
	free(inference);
}

static bool shows_another_build(size_t nr_misfits, size_t nr_all)
{
	return nr_misfits >= MISFITS_THAT_SHOW_ANOTHER_BUILD &&
	       nr_misfits * 100 >= nr_all * MISFIT_PERCENT;
}

/* Counts @func if the trace says that it lies in vmlinux, and that has no such symbol. */
static int check_present(struct inference *inference, const struct func_ref *func)
{
	const struct object *vmlinux = inference->kernel->vmlinux;
	char reason[256];

	if (!vmlinux || func->module || starts_with(func->name, "0x") ||
	    inference->kernel->info->content & TRACE_NO_MODULE_NAMES ||
	    symtab_named(&vmlinux->symtab, func->name, NULL) ||
	    !shows_another_build(++inference->nr_lacking, inference->seen.count))
		return 0;
	snprintf(reason, sizeof(reason), "it lacks %zu of the traced functions, such as %s",
		 inference->nr_lacking, func->name);
	return kernel_mismatch(inference->kernel, vmlinux, reason);
}

int inference_see(struct inference *inference, const struct func_ref *func)
{
	uint32_t id = intern_id(func);
	struct callee *callee;
	int err;

	if (likely(id < inference->capacity && inference->callees[id]))
		return 0;
	callee = arena_alloc(&inference->arena, sizeof(*callee));
	if (!callee || array_reserve(&inference->callees, &inference->capacity, id + 1))
		return -ENOMEM;
	callee->func = func;
	err = routine_name_of(inference->symbols, func, &callee->name, &callee->symbol);
	if (err)
		return err;
	inference->callees[id] = callee;
	err = map_put(&inference->seen, map_key(callee->name), 0, callee);
	return err || callee->symbol ? err : check_present(inference, func);
}

bool inference_is_filtered(const struct inference *inference)
{
	return inference->filtered;
}

static struct parent *parent_of(struct align_model *model)
{
	return container_of(model, struct parent, model);
}

static int pass_node(struct align_model *model, const struct flow_node *node)
{
	return cost_of_passing(parent_of(model)->reach, node);
}

static int price_node(struct align_model *model, const struct flow_node *node, const void *item,
		      struct price *ret)
{
	const struct callee *callee = item;

	return cost_of_calling(parent_of(model)->reach, node, callee->name, ret);
}

static int price_stray(struct align_model *model, const void *item)
{
	struct inference *inference = parent_of(model)->inference;
	struct callee *callee = (struct callee *)item;

	if (callee->stray_cost <= 0)
		callee->stray_cost = cost_of_straying(&inference->cache->untraced, callee->name);
	return callee->stray_cost;
}

static void note_passed(struct align_model *model, const struct flow_node *node, unsigned int cost)
{
	if (cost >= COST_MISFIT && cost != COST_NEVER)
		parent_of(model)->missing = node->target->name;
}

static int intern_guess(const struct guess *guess, const void **ret)
{
	*ret = intern_bytes(guess, sizeof(*guess));
	return *ret ? 0 : -ENOMEM;
}

/* Chooses among static functions of one name, if all candidates call the same. */
static int find_callee(const struct callee *callee, const struct site_match *candidates,
		       size_t count, const struct symbol **ret)
{
	const struct routine *only = NULL;

	for (size_t i = 0; i < count; i++) {
		const struct routine *target = candidates[i].node->target;

		if (!target || target->name != callee->name || (only && target != only))
			return 0;
		only = target;
	}
	return only && only->code ? object_symbol_at(only->code->object, only->address, ret) : 0;
}

static bool is_candidate(const struct flow_node *node, const struct site_match *candidates,
			 size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (candidates[i].node == node)
			return true;
	return false;
}

/*
 * Whether @node, which is no candidate, must count as one. A return address does not tell which jump
 * made a tail call, nor which call led to an untraced caller. Inference does not choose among those
 * either, so that each frame it gives can be checked against a trace with return addresses.
 */
static int is_rival(const struct parent *parent, const struct flow_node *node, const char *name,
		    bool behind, bool tail)
{
	if (tail && node->tail) {
		int may = reach_may_lead_to(parent->reach, node, name);

		if (may)
			return may;
	}
	if (node->target && node->target->name == name)
		return false;
	return behind ? reach_leads_to(parent->reach, node, name) : false;
}

static int find_route(const struct parent *parent, const struct callee *callee,
		      const struct site_match *candidates, size_t count, const struct route **ret)
{
	struct reach *untraced = &parent->inference->cache->untraced;
	const struct flow *flow = parent->routine->flow;
	struct trail trail __cleanup(trail_clear) = {};
	bool some_behind = false, all_behind = true, some_tail = false;
	int err = 0;

	for (size_t i = 0; i < count; i++) {
		/* For the same reason, give no route through a function that a filter has hidden. */
		if (candidates[i].again && parent->reach != untraced) {
			err = reach_leads_to(untraced, candidates[i].node, callee->name);
			if (err <= 0)
				return err;
			err = 0;
		}
		some_behind |= candidates[i].again;
		all_behind &= candidates[i].again;
		some_tail |= candidates[i].node->tail;
	}
	for (uint32_t i = 0; i < flow->nr_nodes && !err; i++) {
		const struct flow_node *node = &flow->nodes[i];

		err = is_candidate(node, candidates, count) ?
			      true :
			      is_rival(parent, node, callee->name, some_behind, some_tail);
		if (err > 0)
			err = trail_add(&trail, node);
	}
	if (!err)
		err = trail_follow(&trail, parent->reach, parent->routine,
				   all_behind ? callee->name : NULL);
	if (err || !trail.count)
		return err;
	*ret = route_get(trail.places, trail.count);
	return *ret ? 0 : -ENOMEM;
}

/* No filter can make a trace show a function that this build has only as inlined copies. */
static int check_not_inlined(const struct parent *parent, const struct callee *callee)
{
	const struct object *object = parent->routine->code->object;
	size_t len = symbol_base_length(callee->name);
	const struct code_details *details;
	char reason[256];
	int err;

	if (callee->func->module != object->module ||
	    symtab_named(&object->symtab, callee->name, NULL))
		return 0;
	err = symbols_details(parent->inference->symbols, parent->symbol, &details);
	for (size_t i = 0; !err && i < details->nr_inlined; i++) {
		const char *name = details->inlined[i]->name;

		if (strncmp(name, callee->name, len) != 0 || name[len])
			continue;
		snprintf(reason, sizeof(reason),
			 "%s calls %s, a call that its code cannot make: it has that inlined",
			 parent->routine->name, callee->name);
		return kernel_mismatch(parent->inference->kernel, object, reason);
	}
	return err;
}

static int judge(struct align_model *model, const void *item, const struct site_match *candidates,
		 size_t count, bool stray, const void **ret)
{
	const struct callee *callee = item;
	struct guess guess = { callee->func, callee->symbol };
	struct parent *parent = parent_of(model);
	int err = 0;

	if (!count && callee->stray_cost >= COST_MISFIT)
		parent->misfit = callee->name;
	if (!guess.symbol)
		err = check_not_inlined(parent, callee);
	if (!err && !guess.symbol)
		err = find_callee(callee, candidates, count, &guess.symbol);
	if (!err && !stray)
		err = find_route(parent, callee, candidates, count, &guess.route);
	return err ? err : intern_guess(&guess, ret);
}

static int count_parent(struct parent *parent)
{
	struct inference *inference = parent->inference;
	uint64_t key = map_key(parent->routine->code);

	parent->misfits = map_get(&inference->misfit_counts, key, 0);
	if (!parent->misfits)
		parent->misfits = arena_alloc(&inference->arena, sizeof(*parent->misfits));
	if (!parent->misfits)
		return -ENOMEM;
	parent->misfits->nr_parents++;
	return map_put(&inference->misfit_counts, key, 0, parent->misfits);
}

static int get_parent(struct inference *inference, const struct symbol *symbol, struct parent **ret)
{
	struct parent *parent = map_get(&inference->parents, map_key(symbol), 0);
	struct program *program = &inference->cache->program;
	const struct flow *flow = NULL;
	int err;

	*ret = parent;
	if (parent)
		return 0;
	parent = arena_alloc(&inference->arena, sizeof(*parent));
	if (!parent)
		return -ENOMEM;
	parent->model = (struct align_model){ pass_node, price_node, price_stray, judge,
					      note_passed };
	parent->inference = inference;
	parent->symbol = symbol;
	parent->reach = &inference->cache->untraced;

	err = program_routine_of(program, symbol, &parent->routine);
	if (!err && parent->routine)
		err = flow_get(program, parent->routine, &flow);
	if (flow && flow->complete)
		err = count_parent(parent);
	else
		parent->routine = NULL;
	*ret = parent;
	return err ? err : map_put(&inference->parents, map_key(symbol), 0, parent);
}

/* Whether the trace shows so few of the functions that its parents call that it must list them. */
static bool is_mostly_hidden(const struct inference *inference)
{
	size_t nr_sites = 0, nr_shown = 0;

	map_for_each(entry, &inference->parents) {
		const struct routine *routine = ((const struct parent *)entry->value)->routine;

		for (uint32_t i = 0; routine && i < routine->flow->nr_nodes; i++) {
			const struct routine *target = routine->flow->nodes[i].target;

			nr_sites += target && target->has_hook;
			nr_shown += target && map_get(&inference->seen, map_key(target->name), 0);
		}
	}
	return nr_shown * 100 < nr_sites * SHOWN_PERCENT;
}

/*
 * Tells the lenient aligners which functions the trace has shown. They must then be made again, so
 * wait until there are an eighth more: to know too few only loses frames, and makes none wrong.
 */
static int settle_names(struct inference *inference)
{
	if (inference->seen.count <= inference->settled.count + inference->settled.count / 8)
		return 0;
	map_for_each(entry, &inference->seen)
		if (map_put(&inference->settled, entry->key1, 0, entry->value))
			return -ENOMEM;
	reach_forget(&inference->lenient);
	inference->lenient.mostly_hidden = is_mostly_hidden(inference);
	inference->generation++;
	return 0;
}

static int align(struct parent *parent, const struct callees *callees, bool lenient,
		 const void **items)
{
	struct inference *inference = parent->inference;
	unsigned int ends = (callees->from_entry ? ALIGN_FROM_ENTRY : 0) |
			    (callees->to_exit ? ALIGN_TO_EXIT : 0);

	if (lenient) {
		if (settle_names(inference))
			return -ENOMEM;
		if (parent->generation != inference->generation)
			aligner_free(take(parent->aligner));
		parent->generation = inference->generation;
		parent->reach = &inference->lenient;
	}
	if (!parent->aligner) {
		int err = aligner_new(parent->routine->flow, &parent->model, &parent->aligner);

		if (err)
			return err;
		parent->misfit = parent->missing = NULL;
	}
	for (size_t i = 0; i < callees->count; i++)
		items[i] = inference->callees[intern_id(callees->funcs[i])];
	return aligner_run(parent->aligner, items, callees->count, ends);
}

static int count_misfit(struct parent *parent)
{
	struct inference *inference = parent->inference;
	char reason[256];

	parent->is_counted = true;
	/* One function that turns up everywhere comes from a probe or an exception. */
	if (map_get(&inference->misfits, map_key(parent->misfit), 0))
		return 0;
	if (map_put(&inference->misfits, map_key(parent->misfit), 0, parent))
		return -ENOMEM;
	parent->misfits->nr_misfits++;
	log_debug("the callees of %s do not fit its code, at %s", parent->routine->name,
		  parent->misfit);
	if (!shows_another_build(parent->misfits->nr_misfits, parent->misfits->nr_parents))
		return 0;
	snprintf(reason, sizeof(reason),
		 "%zu functions make calls that their code cannot make, such as %s",
		 parent->misfits->nr_misfits, parent->routine->name);
	return kernel_mismatch(inference->kernel, parent->routine->code->object, reason);
}

static void note_filter(struct inference *inference)
{
	inference->filtered = true;
	if (!inference->cache->has_noted_filter)
		log_note(
			"the trace lacks calls that the code makes: it was filtered, or is of another build");
	inference->cache->has_noted_filter = true;
}

static int guess_under(struct parent *parent, const struct callees *callees, const void **items)
{
	struct inference *inference = parent->inference;
	bool lenient = inference->filtered || parent->reach == &inference->lenient;
	int err = align(parent, callees, lenient, items);

	if (!err && (parent->misfit || parent->missing) && !lenient) {
		log_debug("%s may have hidden callees, given %s", parent->routine->name,
			  parent->misfit ?: parent->missing);
		if (++inference->nr_lenient >= PARENTS_THAT_SHOW_A_FILTER)
			note_filter(inference);
		err = align(parent, callees, true, items);
	}
	return !err && parent->misfit && !parent->is_counted ? count_misfit(parent) : err;
}

int inference_can_call(struct inference *inference, const struct symbol *parent,
		       const struct func_ref *func)
{
	struct parent *known;
	int err = get_parent(inference, parent, &known);

	if (err || !known->routine)
		return err;
	err = reach_behind(known->reach, known->routine, inference->callees[intern_id(func)]->name);
	return err < 0 ? err : err == REACH_YES;
}

int inference_guess(struct inference *inference, const struct callees *callees,
		    const struct guess **guesses)
{
	const void **items = (const void **)guesses;
	struct parent *parent = NULL;
	int err = callees->parent ? get_parent(inference, callees->parent, &parent) : 0;

	if (!err && parent && parent->routine &&
	    kernel_object_of(inference->kernel, parent->symbol))
		return guess_under(parent, callees, items);
	for (size_t i = 0; i < callees->count && !err; i++) {
		const struct callee *callee = inference->callees[intern_id(callees->funcs[i])];

		err = intern_guess(&(struct guess){ callee->func, callee->symbol }, &items[i]);
	}
	return err;
}
