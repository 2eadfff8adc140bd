// SPDX-License-Identifier: GPL-2.0-only
/* Chooses among a reference's candidates, in the same way for files and for stored symbols. */
#include "symbols/generated.h"
#include "symbols/state.h"

/* The answer for @site is kept, and stored, under @key. */
static int look_up_site(struct symbols *symbols, const struct site_ref *key,
			const struct site_ref *site, const struct site_candidates **ret)
{
	static const struct site_candidates none;
	struct site_candidates *candidates = ordered_map_get(&symbols->sites, key, NULL);
	int err = 0;

	if (!candidates && !symbols_has_stored(symbols, key->module)) {
		err = candidates_of_site(&symbols->kernel, site, &symbols->arena, &candidates);
		/* What is unknown now may be known once its module has been announced. */
		if (!err && candidates->count) {
			candidates->site = key;
			err = ordered_map_put(&symbols->sites, key, NULL, candidates);
		}
	}
	if (err)
		return err;
	if (!candidates || !candidates->count ||
	    symbols_is_stale(symbols, candidates->items[0].place->host))
		*ret = &none;
	else
		*ret = candidates;
	return 0;
}

static int get_site_candidates(struct symbols *symbols, const struct site_ref *site,
			       const struct site_candidates **ret)
{
	const struct site_ref *key;
	int err;

	if (!site->hook)
		return look_up_site(symbols, site, site, ret);
	/* The address may still be one of vmlinux, or in a module whose place is known. */
	key = site_ref_get(&(struct site_ref){ .addr = site->addr });
	err = key ? look_up_site(symbols, key, key, ret) : -ENOMEM;
	if (err || (*ret)->count)
		return err;
	key = site_ref_get(&(struct site_ref){ .module = site->hook->module,
					       .offset = site->addr - site->hook->addr,
					       .addr = site->addr });
	return key ? look_up_site(symbols, key, site, ret) : -ENOMEM;
}

static int get_func_candidates(struct symbols *symbols, const struct func_ref *func,
			       const struct func_candidates **ret)
{
	static const struct func_candidates none;
	struct func_candidates *candidates = ordered_map_get(&symbols->funcs, func, NULL);
	int err = 0;

	if (!candidates && !symbols_has_stored(symbols, func->module) &&
	    !is_generated(func->name, func->module)) {
		err = candidates_of_func(&symbols->kernel, func, &symbols->arena, &candidates);
		if (!err && candidates->count)
			err = ordered_map_put(&symbols->funcs, func, NULL, candidates);
	}
	if (err)
		return err;
	if (!candidates || !candidates->count || symbols_is_stale(symbols, candidates->items[0]))
		*ret = &none;
	else
		*ret = candidates;
	return 0;
}

/* The one of @candidates that the call or jump at @place leads to, or NULL. */
static const struct symbol *find_target(const struct place *place, const struct func_ref *func,
					const struct func_candidates *candidates)
{
	const struct branch *branch = &code_place_of(place)->branch;

	for (size_t i = 0; i < candidates->count; i++) {
		const struct symbol *symbol = candidates->items[i];
		const struct code_symbol *code = code_symbol_of(symbol);

		if (symbol->function->module == place->host->function->module ?
			    branch->target == code->address :
			    code->is_global && (branch->import == func->name ||
						branch->import == symbol->function->name))
			return symbol;
	}
	return NULL;
}

/*
 * A direct call to the callee rules out direct calls to others. It does not rule out an indirect
 * call, which may have gone anywhere.
 */
static int choose_by_callee(struct symbols *symbols, const struct site_candidates *candidates,
			    const struct func_ref *callee, const struct place **ret)
{
	const struct site_candidate *chosen = &candidates->items[0];
	const struct func_candidates *callees = NULL;
	int err = callee ? get_func_candidates(symbols, callee, &callees) : 0;
	bool is_called = false;

	if (err)
		return err;
	for (size_t i = 0; callees && !is_called && i < candidates->count; i++) {
		is_called = find_target(candidates->items[i].place, callee, callees);
		if (is_called)
			chosen = &candidates->items[i];
	}
	for (size_t i = 0; i < candidates->count; i++) {
		const struct place *rival = candidates->items[i].place;
		bool ruled_out = is_called && code_place_of(rival)->branch.kind == BRANCH_CALL &&
				 !find_target(rival, callee, callees);

		if (!ruled_out && candidates->items[i].twin != chosen->twin)
			return SITE_AMBIGUOUS;
	}
	*ret = chosen->place;
	return SITE_RESOLVED;
}

static int resolve_generated(struct symbols *symbols, const char *name, const char *module,
			     const struct place **ret)
{
	struct function key = { .name = name, .module = module };
	const struct function *function = function_get(&key);
	struct code_place *place = map_get(&symbols->generated, map_key(function), 0);

	if (!place) {
		struct code_symbol *host = arena_alloc(&symbols->arena, sizeof(*host));

		place = arena_alloc(&symbols->arena, sizeof(*place));
		if (!function || !host || !place ||
		    map_put(&symbols->generated, map_key(function), 0, place))
			return -ENOMEM;
		host->symbol.function = function;
		place->place.host = &host->symbol;
	}
	*ret = &place->place;
	return SITE_GENERATED;
}

int symbols_resolve(struct symbols *symbols, const struct site_ref *site,
		    const struct symbol *parent, const struct func_ref *callee,
		    const struct place **ret)
{
	const struct site_candidates *candidates;
	const struct function *first;
	int err;

	*ret = NULL;
	if (site->symbol && is_generated(site->symbol, site->module))
		return resolve_generated(symbols, site->symbol, site->module, ret);
	err = get_site_candidates(symbols, site, &candidates);
	if (err)
		return err;
	if (!candidates->count)
		return SITE_UNKNOWN;
	first = candidates->items[0].place->host->function;
	if (!first->module && is_trampoline(first->name))
		return resolve_generated(symbols, first->name, NULL, ret);

	for (size_t i = 0; i < candidates->count; i++) {
		if (candidates->count == 1 || candidates->items[i].place->host == parent) {
			*ret = candidates->items[i].place;
			return SITE_RESOLVED;
		}
	}
	return choose_by_callee(symbols, candidates, callee, ret);
}

int symbols_find(struct symbols *symbols, const struct func_ref *func,
		 const struct place *called_from, const struct symbol **ret)
{
	const struct func_candidates *candidates;
	int err = get_func_candidates(symbols, func, &candidates);

	if (err)
		return err;
	if (candidates->count == 1)
		*ret = candidates->items[0];
	else
		*ret = called_from ? find_target(called_from, func, candidates) : NULL;
	return 0;
}

int symbols_find_global(struct symbols *symbols, const char *name, const struct symbol **ret)
{
	const struct strlist *modules = &symbols->kernel.open_modules;
	int err = 0;

	*ret = NULL;
	for (size_t i = 0; !err && !*ret && i <= modules->count; i++) {
		struct object *object;

		err = kernel_object(&symbols->kernel, i ? modules->items[i - 1] : NULL, 0, &object);
		if (!err && object)
			err = object_find_global(object, name, ret);
	}
	return err;
}

bool symbols_may_be(struct symbols *symbols, const struct func_ref *func,
		    const struct symbol *symbol)
{
	const struct func_candidates *candidates;

	if (get_func_candidates(symbols, func, &candidates) || !candidates->count)
		return func->name == symbol->function->name &&
		       func->module == symbol->function->module;
	for (size_t i = 0; i < candidates->count; i++) {
		if (candidates->items[i] == symbol)
			return true;
	}
	return false;
}
