// SPDX-License-Identifier: GPL-2.0-only
/* Finds the functions that hold inlined copies of others. */
#include <string.h>

#include "symbols/dwarf/name_filter.h"
#include "symbols/state.h"
#include "trace/pattern.h"

struct inlined_search {
	const char *pattern;
	int (*found)(const struct function *inlined, const struct symbol *host, void *context);
	void *context;
	struct map reported; /* by inlined function's name, and host */

	/* The walk through one object. */
	struct die_visitor units, functions, copies;
	struct object *object;
	struct name_filter filter;
	Dwarf_Die *host;
};

static int report(struct inlined_search *search, const struct function *inlined,
		  const struct symbol *host)
{
	if (map_get(&search->reported, map_key(inlined->name), map_key(host)))
		return 0;
	if (map_put(&search->reported, map_key(inlined->name), map_key(host), search))
		return -ENOMEM;
	return search->found(inlined, host, search->context);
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
	struct inlined_search *search = container_of(visitor, struct inlined_search, copies);
	struct object *object = search->object;
	const char *name = die_function_name(die);
	const struct function *function;
	const struct symbol *host;
	int err;

	if (!name || !pattern_matches(search->pattern, name, object->module))
		return 0;
	err = find_host(object, search->host, &host);
	if (err || !host)
		return err;
	function = object_function(object, die, NULL);
	return function ? report(search, function, host) : -ENOMEM;
}

static int visit_function(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct inlined_search *search = container_of(visitor, struct inlined_search, functions);

	search->host = die;
	return scopes_visit_inlined(&search->object->scopes, die, &search->copies);
}

static int visit_unit(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct inlined_search *search = container_of(visitor, struct inlined_search, units);

	if (name_filter_excludes(&search->filter, die))
		return 0;
	return scopes_visit_children(&search->object->scopes, die, &search->functions);
}

static int list_object(struct symbols *symbols, struct inlined_search *search, const char *module)
{
	const char *command = strstr(search->pattern, MODULE_COMMAND);
	size_t len = command ? (size_t)(command - search->pattern) : strlen(search->pattern);
	int err;

	/* To open a module takes long, so first see whether the pattern can match in it at all. */
	if ((command && !pattern_matches(command, "", module)) ||
	    symbols_has_stored(symbols, module))
		return 0;
	err = kernel_object(&symbols->kernel, module, 0, &search->object);
	if (err || !search->object)
		return err;
	if (strcspn(search->pattern, "*?[\\") >= len)
		name_filter_init(&search->filter, search->object->image, search->pattern, len);
	return scopes_visit_units(&search->object->scopes, &search->units);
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
static int list_loaded_module(struct symbols *symbols, struct inlined_search *search,
			      const char *module)
{
	const char *literal;
	size_t len = find_literal(search->pattern, &literal);
	int may;

	if (strstr(search->pattern, MODULE_COMMAND) || symbols_has_stored(symbols, module))
		return list_object(symbols, search, module);
	may = kernel_module_may_name(&symbols->kernel, module, literal, len);
	if (may == -ENOENT && !symbols->kernel.config->force) {
		symbols->kernel.fit.nr_unsearched_modules++;
		return 0;
	}
	return may > 0 || may == -ENOENT ? list_object(symbols, search, module) : may;
}

static int list_stored(struct inlined_search *search, const struct symbol *host)
{
	const struct code_details *details = code_symbol_of(host)->details;
	int done = 0;

	for (size_t i = 0; details && !done && i < details->nr_inlined; i++) {
		const struct function *inlined = details->inlined[i];

		if (pattern_matches(search->pattern, inlined->name, inlined->module))
			done = report(search, inlined, host);
	}
	return done;
}

static int list_modules(struct symbols *symbols, struct inlined_search *search)
{
	const struct trace_info *info = symbols->kernel.info;
	const struct strlist *open = &symbols->kernel.open_modules;
	int done = 0;

	symbols->kernel.is_browsing = true;
	symbols->kernel.fit.nr_unsearched_modules = 0;
	for (size_t i = 0; !done && i < info->nr_modules; i++)
		done = list_loaded_module(symbols, search, info->modules[i].name);
	symbols->kernel.is_browsing = false;
	/* Text does not list its modules, so there the ones that were met must do. */
	for (size_t i = 0; !done && !info->nr_modules && i < open->count; i++)
		done = list_object(symbols, search, open->items[i]);
	return done;
}

int symbols_list_inlined(struct symbols *symbols, const char *pattern,
			 int (*found)(const struct function *inlined, const struct symbol *host,
				      void *context),
			 void *context)
{
	struct inlined_search search = {
		.pattern = pattern,
		.found = found,
		.context = context,
		.units = { visit_unit },
		.functions = { visit_function },
		.copies = { visit_copy },
	};
	int done = 0;

	for (size_t i = 0; !done && i < symbols->nr_stored; i++)
		done = list_stored(&search, symbols->stored[i]);
	if (!done)
		done = list_object(symbols, &search, NULL);
	if (!done)
		done = list_modules(symbols, &search);
	map_clear(&search.reported);
	return done;
}
