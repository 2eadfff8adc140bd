// SPDX-License-Identifier: GPL-2.0-only
/* Finds the functions that hold inlined copies of others. */
#include <string.h>

#include "symbols/dwarf/mentions.h"
#include "symbols/state.h"
#include "trace/pattern.h"

struct listing {
	const char *pattern;
	int (*found)(const struct function *inlined, const struct symbol *host, void *context);
	void *context;
	struct map reported; /* by inlined function's name, and host */

	/* The walk through one object. */
	struct die_visitor units, functions, copies;
	struct object *object;
	struct mentions mentions;
	Dwarf_Die *host;
};

static int report(struct listing *listing, const struct function *inlined,
		  const struct symbol *host)
{
	if (map_get(&listing->reported, map_key(inlined->name), map_key(host)))
		return 0;
	if (map_put(&listing->reported, map_key(inlined->name), map_key(host), listing))
		return -ENOMEM;
	return listing->found(inlined, host, listing->context);
}

/* *@ret is NULL for code that the linker dropped, or that lost its name to a strong symbol. */
static int find_host(struct object *object, Dwarf_Die *die, const struct symbol **ret)
{
	Dwarf_Addr base, start, end;

	*ret = NULL;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		const struct symbol *symbol = NULL;
		int err = start < end ? object_symbol_at(object, end - 1, &symbol) : 0;
		const struct scope *scope = symbol ? code_symbol_of(symbol)->scope : NULL;

		if (err)
			return err;
		if (scope && scope->die.addr == die->addr) {
			*ret = symbol;
			break;
		}
	}
	return 0;
}

static int visit_copy(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct listing *listing = container_of(visitor, struct listing, copies);
	struct object *object = listing->object;
	const char *name = die_function_name(die);
	const struct function *function;
	const struct symbol *host;
	int err;

	if (!name || !pattern_matches(listing->pattern, name, object->module))
		return 0;
	err = find_host(object, listing->host, &host);
	if (err || !host)
		return err;
	function = object_function(object, die, NULL, object->with_sources);
	return function ? report(listing, function, host) : -ENOMEM;
}

static int visit_function(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct listing *listing = container_of(visitor, struct listing, functions);

	listing->host = die;
	return scopes_visit_inlined(listing->object->scopes, die, &listing->copies);
}

static int visit_unit(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct listing *listing = container_of(visitor, struct listing, units);

	if (mentions_rule_out(&listing->mentions, die))
		return 0;
	return scopes_visit_children(listing->object->scopes, die, &listing->functions);
}

static int list_object(struct symbols *symbols, struct listing *listing, const char *module)
{
	const char *command = strstr(listing->pattern, MODULE_COMMAND);
	size_t len = command ? (size_t)(command - listing->pattern) : strlen(listing->pattern);
	int err;

	/* To open a module takes long, so first see whether the pattern can match in it at all. */
	if ((command && !pattern_matches(command, "", module)) ||
	    symbols_has_stored(symbols, module))
		return 0;
	err = kernel_object(&symbols->kernel, module, 0, &listing->object);
	if (err || !listing->object)
		return err;
	if (strcspn(listing->pattern, "*?[\\") >= len)
		mentions_init(&listing->mentions, listing->object->image, listing->pattern, len);
	return scopes_visit_units(listing->object->scopes, &listing->units);
}

/* The longest piece of @pattern that every name that matches it must hold. */
static size_t find_literal(const char *pattern, const char **ret)
{
	size_t longest = 0;

	for (const char *at = *ret = pattern;; at++) {
		size_t len = strcspn(at, "*?[\\:");

		if (len > longest) {
			longest = len;
			*ret = at;
		}
		at += len;
		if (*at != '*' && *at != '?')
			return longest;
	}
}

/* A machine has a hundred modules or more, and the strings of most rule them out. */
static int list_loaded_module(struct symbols *symbols, struct listing *listing, const char *module)
{
	const char *literal;
	size_t len = find_literal(listing->pattern, &literal);
	int may;

	if (strstr(listing->pattern, MODULE_COMMAND) || symbols_has_stored(symbols, module))
		return list_object(symbols, listing, module);
	may = kernel_module_may_name(&symbols->kernel, module, literal, len);
	if (may == -ENOENT && !symbols->config->force) {
		symbols->kernel.fit.nr_unsearched_modules++;
		return 0;
	}
	if (may <= 0 && may != -ENOENT)
		return may;
	return list_object(symbols, listing, module);
}

static int list_stored(struct listing *listing, const struct symbol *host)
{
	const struct code_details *details = code_symbol_of(host)->details;
	int done = 0;

	for (size_t i = 0; details && !done && i < details->nr_inlined; i++) {
		const struct function *inlined = details->inlined[i];

		if (pattern_matches(listing->pattern, inlined->name, inlined->module))
			done = report(listing, inlined, host);
	}
	return done;
}

static int list_modules(struct symbols *symbols, struct listing *listing)
{
	const struct trace_info *info = symbols->kernel.info;
	const struct strlist *open = &symbols->kernel.open_modules;
	int done = 0;

	symbols->kernel.is_browsing = true;
	symbols->kernel.fit.nr_unsearched_modules = 0;
	for (size_t i = 0; !done && i < info->nr_modules; i++)
		done = list_loaded_module(symbols, listing, info->modules[i].name);
	symbols->kernel.is_browsing = false;
	/* Text does not list its modules, so there the ones that were met must do. */
	for (size_t i = 0; !done && !info->nr_modules && i < open->count; i++)
		done = list_object(symbols, listing, open->items[i]);
	return done;
}

int symbols_list_inlined(struct symbols *symbols, const char *pattern,
			 int (*found)(const struct function *inlined, const struct symbol *host,
				      void *context),
			 void *context)
{
	struct listing listing = {
		.pattern = pattern,
		.found = found,
		.context = context,
		.units = { visit_unit },
		.functions = { visit_function },
		.copies = { visit_copy },
	};
	int done = 0;

	for (size_t i = 0; !done && i < symbols->nr_stored; i++)
		done = list_stored(&listing, symbols->stored[i]);
	done = done ?: list_object(symbols, &listing, NULL) ?: list_modules(symbols, &listing);
	map_clear(&listing.reported);
	return done;
}
