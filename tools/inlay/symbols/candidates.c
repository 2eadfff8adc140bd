// SPDX-License-Identifier: GPL-2.0-only
/* Finds the functions that a name or an address can mean, and rules out those that do not fit. */
#include "symbols/candidates.h"

#include <inttypes.h>
#include <string.h>

#include "symbols/addresses.h"
#include "symbols/generated.h"
#include "trace/rust.h"
#include "util/text/prefix.h"

/* The symbols of one name that are still in the running. */
struct namesakes {
	struct object *object;
	const struct elf_symbol **items;
	size_t count, capacity;
};

static void namesakes_clear(struct namesakes *namesakes)
{
	free(namesakes->items);
}

static int add_namesake(struct namesakes *namesakes, const struct elf_symbol *symbol)
{
	if (array_reserve(&namesakes->items, &namesakes->capacity, namesakes->count + 1))
		return -ENOMEM;
	namesakes->items[namesakes->count++] = symbol;
	return 0;
}

static int find_by_name(struct kernel *kernel, const char *name, const char *module, uint64_t addr,
			struct namesakes *namesakes)
{
	int err = kernel_object(kernel, module, addr, &namesakes->object);
	const struct elf_symbol *symbol = NULL;

	while (!err && namesakes->object &&
	       (symbol = symtab_named(&namesakes->object->symtab, name, symbol)))
		err = add_namesake(namesakes, symbol);
	return err;
}

/* Finds the symbol that holds @address, which may be 0, and the offset in it. */
static int add_symbol_at(struct namesakes *namesakes, uint64_t address, uint64_t *offset)
{
	const struct elf_symbol *symbol = address ? symtab_at(&namesakes->object->symtab, address) :
						    NULL;

	if (!symbol)
		return 0;
	*offset = address - symbol->address;
	return add_namesake(namesakes, symbol);
}

static int find_by_addr(struct kernel *kernel, const char *module, uint64_t addr,
			struct namesakes *namesakes, uint64_t *offset)
{
	int err;

	if (!addr)
		return 0;
	if (!module)
		module = addresses_module_at(kernel, addr);
	err = kernel_object(kernel, module, addr, &namesakes->object);
	if (err || !namesakes->object)
		return err;
	return add_symbol_at(namesakes, addresses_translate(kernel, namesakes->object, addr),
			     offset);
}

static int find_by_hook(struct kernel *kernel, const struct site_ref *site,
			struct namesakes *namesakes, uint64_t *offset)
{
	int err = kernel_object(kernel, site->hook->module, 0, &namesakes->object);
	uint64_t address;

	if (err || !namesakes->object)
		return err;
	/* The call may be the last instruction of its section. */
	address = addresses_translate_by_hook(namesakes->object, site->hook, site->addr - 1);
	err = add_symbol_at(namesakes, address, offset);
	++*offset;
	return err;
}

static void narrow_by_addr(struct kernel *kernel, struct namesakes *namesakes, uint64_t addr)
{
	const struct elf_symbol *holder;
	uint64_t address;

	if (namesakes->count < 2)
		return;
	address = addresses_translate(kernel, namesakes->object, addr);
	holder = address ? symtab_at(&namesakes->object->symtab, address) : NULL;
	for (size_t i = 0; holder && i < namesakes->count; i++) {
		if (namesakes->items[i]->address == holder->address) {
			namesakes->items[0] = namesakes->items[i];
			namesakes->count = 1;
		}
	}
}

static int report_size(struct kernel *kernel, const struct namesakes *namesakes,
		       const struct site_ref *site)
{
	char reason[512];

	if (namesakes->count) {
		snprintf(reason, sizeof(reason), "the size of %.256s is %#x, not %#" PRIx64,
			 site->symbol, namesakes->items[0]->distance, site->size);
	} else {
		/* An address that no code holds is named after whatever comes before it. */
		if (symtab_search(namesakes->object->image, rust_symbol(site->symbol)))
			return 0;
		snprintf(reason, sizeof(reason), "it has no function %.256s", site->symbol);
	}
	return kernel_mismatch(kernel, namesakes->object, reason);
}

static int narrow_by_size(struct kernel *kernel, struct namesakes *namesakes,
			  const struct site_ref *site)
{
	bool confirmed = false;
	size_t kept = 0;
	int err;

	for (size_t i = 0; i < namesakes->count; i++) {
		const struct elf_symbol *symbol = namesakes->items[i];

		/* What follows the last symbol of a section is decided when it is loaded. */
		if (symbol->distance == site->size || !symbol->distance)
			namesakes->items[kept++] = symbol;
		confirmed |= symbol->distance == site->size;
	}
	kernel->fit.nr_sizes_checked += confirmed;
	if (kept) {
		namesakes->count = kept;
		return 0;
	}
	err = report_size(kernel, namesakes, site);
	if (kernel_is_stale(kernel, namesakes->object))
		namesakes->count = 0;
	return err;
}

static int find_site_symbols(struct kernel *kernel, const struct site_ref *site,
			     struct namesakes *namesakes, uint64_t *offset)
{
	int err;

	if (site->hook)
		return find_by_hook(kernel, site, namesakes, offset);
	if (!site->symbol)
		return find_by_addr(kernel, site->module, site->addr, namesakes, offset);

	*offset = site->offset;
	err = find_by_name(kernel, site->symbol, site->module, site->addr, namesakes);
	if (!err && namesakes->object && site->size)
		err = narrow_by_size(kernel, namesakes, site);
	if (err || !site->addr)
		return err;
	if (namesakes->count == 1 && !site->module)
		addresses_learn(kernel, site->addr, namesakes->items[0]->address + site->offset);
	narrow_by_addr(kernel, namesakes, site->addr);
	return 0;
}

static bool follows_call(const struct place *place)
{
	enum branch_kind kind = code_place_of(place)->branch.kind;

	return kind == BRANCH_CALL || kind == BRANCH_INDIRECT_CALL;
}

static int find_place(struct object *object, const struct elf_symbol *symbol, uint64_t offset,
		      const struct place **ret)
{
	const struct section *section = image_section(object->image, symbol->section);
	uint64_t room = symbol->distance ?: section->address + section->size - symbol->address;
	int err;

	*ret = NULL;
	if (offset > room)
		return 0;
	if (is_trampoline(symbol->name))
		return object_place_at(object, symbol->address, ret);
	/* The instruction after a call may belong to another inline, or to the next function. */
	err = object_place_at(object, symbol->address + offset - 1, ret);
	/* Only a call that never returns ends a function. Else someone made this address up. */
	if (!err && *ret && !offset && !follows_call(*ret))
		*ret = NULL;
	return err;
}

static void narrow_to_calls(struct site_candidates *candidates)
{
	size_t kept = 0;

	for (size_t i = 0; i < candidates->count; i++) {
		if (follows_call(candidates->items[i].place))
			candidates->items[kept++] = candidates->items[i];
	}
	/* If none follows a call in the file, the kernel may have patched one in: keep them all. */
	if (kept)
		candidates->count = kept;
}

static bool same_chain(const struct inlined *a, const struct inlined *b)
{
	for (; a && b; a = a->outer, b = b->outer) {
		if (a->function->name != b->function->name ||
		    die_number(&code_inlined_of(a)->scope->die, DW_AT_call_line) !=
			    die_number(&code_inlined_of(b)->scope->die, DW_AT_call_line))
			return false;
	}
	return !a && !b;
}

/*
 * A function in a header has a copy in each unit that does not inline it. One copy can stand for
 * another unless they call different functions: the call chooses among the callee's namesakes.
 * Returns 1, 0 or -ENOMEM.
 */
static int are_twins(const struct place *a, const struct place *b)
{
	const struct code_symbol *left = code_symbol_of(a->host), *right = code_symbol_of(b->host);
	const struct branch *from_a = &code_place_of(a)->branch,
			    *from_b = &code_place_of(b)->branch;
	struct sources *sources = &left->object->sources;
	struct position first, second;

	if (!left->scope || !right->scope || from_a->target != from_b->target ||
	    from_a->import != from_b->import || !same_chain(a->inlined, b->inlined))
		return 0;
	if (sources_definition(sources, &left->scope->die, &first) ||
	    sources_definition(sources, &right->scope->die, &second))
		return -ENOMEM;
	return first.file && first.file == second.file && first.line == second.line;
}

static int find_twins(struct site_candidates *candidates)
{
	for (size_t i = 0; i < candidates->count; i++) {
		struct site_candidate *candidate = &candidates->items[i];
		int found = 0;

		while (candidate->twin < i &&
		       !(found = are_twins(candidates->items[candidate->twin].place,
					   candidate->place)))
			candidate->twin++;
		if (found < 0)
			return found;
	}
	return 0;
}

int candidates_of_site(struct kernel *kernel, const struct site_ref *site, struct arena *arena,
		       struct site_candidates **ret)
{
	struct namesakes namesakes __cleanup(namesakes_clear) = {};
	struct site_candidates *candidates;
	uint64_t offset = 0;
	int err = find_site_symbols(kernel, site, &namesakes, &offset);

	if (err)
		return err;
	candidates = arena_alloc(arena, sizeof(*candidates) +
						namesakes.count * sizeof(*candidates->items));
	if (!candidates)
		return -ENOMEM;
	for (size_t i = 0; i < namesakes.count; i++) {
		const struct place *place;

		err = find_place(namesakes.object, namesakes.items[i], offset, &place);
		if (err)
			return err;
		/* The module's layout is worked out, not known, so let its code confirm it. */
		if (place && site->hook && !follows_call(place) &&
		    !image_lacks_code(namesakes.object->image))
			continue;
		if (place)
			candidates->items[candidates->count++].place = place;
	}
	candidates->site = site;
	narrow_to_calls(candidates);
	err = find_twins(candidates);
	if (!err)
		*ret = candidates;
	return err;
}

static int find_func_symbols(struct kernel *kernel, const struct func_ref *func,
			     struct namesakes *namesakes)
{
	uint64_t offset;
	int err;

	if (starts_with(func->name, "0x"))
		return find_by_addr(kernel, func->module,
				    func->addr ?: strtoull(func->name, NULL, 16), namesakes,
				    &offset);
	err = find_by_name(kernel, func->name, func->module, func->addr, namesakes);
	if (!err)
		narrow_by_addr(kernel, namesakes, func->addr);
	return err;
}

int candidates_of_func(struct kernel *kernel, const struct func_ref *func, struct arena *arena,
		       struct func_candidates **ret)
{
	struct namesakes namesakes __cleanup(namesakes_clear) = {};
	struct func_candidates *candidates;
	int err = find_func_symbols(kernel, func, &namesakes);

	if (err)
		return err;
	candidates = arena_alloc(arena, sizeof(*candidates) +
						namesakes.count * sizeof(*candidates->items));
	if (!candidates)
		return -ENOMEM;
	for (size_t i = 0; i < namesakes.count; i++) {
		const struct symbol *symbol;

		err = object_symbol_at(namesakes.object, namesakes.items[i]->address, &symbol);
		if (err)
			return err;
		if (symbol)
			candidates->items[candidates->count++] = symbol;
	}
	candidates->func = func;
	*ret = candidates;
	return 0;
}
