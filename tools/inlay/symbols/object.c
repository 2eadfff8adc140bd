// SPDX-License-Identifier: GPL-2.0-only
/* Joins a file's symbol table with its DWARF, to give functions and chains of inlined copies. */
#include "symbols/object.h"

#include <string.h>

#include "util/containers/intern.h"
#include "util/text/prefix.h"

/* The entry, and the .cold parts: compilers make one, and more is no harm. */
#define MAX_RANGES 8
/* The kernel's KSYM_NAME_LEN. */
#define MAX_SYMBOL_LENGTH 512

DEFINE_RELEASE(object_release, struct object *, object_free)

int object_new(struct image *image, const char *module, const struct debuginfo_config *config,
	       enum log_level level, struct object **ret)
{
	struct object *object __cleanup(object_release) = calloc(1, sizeof(*object));
	int err;

	if (!object) {
		image_free(image);
		return -ENOMEM;
	}
	object->image = image;
	object->module = module;
	object->config = config;
	object->scopes.image = image;

	err = image_load(image, level);
	if (!err)
		err = symtab_read(&object->symtab, image, level);
	if (!err)
		err = relocations_read(&object->relocations, image);
	if (!err)
		*ret = take(object);
	return err;
}

void object_free(struct object *object)
{
	if (!object)
		return;
	map_clear(&object->symbols);
	map_clear(&object->places);
	arena_clear(&object->arena);
	sources_clear(&object->sources);
	scopes_clear(&object->scopes);
	relocations_clear(&object->relocations);
	symtab_clear(&object->symtab);
	image_free(object->image);
	free(object);
}

int object_borrow_code(struct object *object, const char *path)
{
	struct image *code;
	int err = image_open_code(path, LOG_DEBUG, &code);

	if (err)
		return err == -ENOMEM ? err : 0;
	if (!image_borrow_code(object->image, code)) {
		log_debug("%s: not the code of %s", path, object->image->path);
		image_free(code);
		return 0;
	}
	log_debug("%s: using its code for %s", path, object->image->path);
	relocations_clear(&object->relocations);
	err = relocations_read(&object->relocations, object->image);
	return err ? err : 1;
}

const struct function *object_function(struct object *object, Dwarf_Die *die, const char *symbol)
{
	const char *source_name = die && !die_is_assembly(die) ? die_function_name(die) : NULL;
	const char *name = symbol ?: source_name;
	struct position defined = {};
	struct function key = {
		.name = intern(name ?: "?"),
		.source_name = source_name ? intern(source_name) : NULL,
		.module = object->module,
	};

	if (!key.name || (source_name && !key.source_name))
		return NULL;
	if (die && object->config->sources && sources_definition(&object->sources, die, &defined))
		return NULL;
	key.file = defined.file;
	key.line = defined.line;
	return function_get(&key);
}

static bool is_padding(const struct elf_symbol *symbol)
{
	return starts_with(symbol->name, "__pfx_") || starts_with(symbol->name, "__cfi_");
}

/* The symbol at the start of a DIE's range, which may take in the padding before it. */
static const struct elf_symbol *range_symbol(const struct object *object, uint64_t start)
{
	const struct elf_symbol *symbol = symtab_at(&object->symtab, start);

	if (symbol && is_padding(symbol))
		return symtab_at(&object->symtab, symbol->address + symbol->distance);
	return symbol && symbol->address == start ? symbol : NULL;
}

/* The only symbol whose name is the first @len bytes of @name, and then @suffix. Or NULL. */
static const struct elf_symbol *only_symbol(const struct object *object, const char *name,
					    size_t len, const char *suffix)
{
	const struct elf_symbol *symbol;
	char wanted[MAX_SYMBOL_LENGTH];

	snprintf(wanted, sizeof(wanted), "%.*s%s", (int)len, name, suffix);
	symbol = symtab_named(&object->symtab, wanted, NULL);
	return symbol && !symtab_named(&object->symtab, wanted, symbol) ? symbol : NULL;
}

/* A .cold part, or a label in inline assembly, belongs to the function whose DIE covers it. */
static const struct elf_symbol *find_entry(const struct object *object,
					   const struct elf_symbol *symbol, struct scope *scope)
{
	Dwarf_Addr base, start, end;

	/* gcc gives no addresses to the DIE of a function that it found to equal another. */
	if (!scope && elf_symbol_is_cold(symbol)) {
		size_t len = strstr(symbol->name, ".cold") - symbol->name;

		return only_symbol(object, symbol->name, len, "") ?: symbol;
	}
	if (!scope || (symbol->type == STT_FUNC && !elf_symbol_is_cold(symbol)) ||
	    die_is_assembly(&scope->die))
		return symbol;
	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(&scope->die, next, &base, &start, &end)) > 0;) {
		const struct elf_symbol *entry = start < end ? range_symbol(object, start) : NULL;

		if (entry && !elf_symbol_is_cold(entry))
			return entry;
	}
	return symbol;
}

static struct code_range extent_of(const struct object *object, const struct elf_symbol *symbol)
{
	const struct section *section = image_section(object->image, symbol->section);
	uint64_t room = section->address + section->size - symbol->address;
	uint64_t size = symbol->size ?: symbol->distance;

	return (struct code_range){ symbol->address, symbol->address + min(room, size ?: room) };
}

static int find_ranges(struct object *object, struct code_symbol *code,
		       const struct elf_symbol *entry)
{
	struct code_range ranges[MAX_RANGES] = { extent_of(object, entry) };
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;
	size_t count = 1;

	while (code->scope && count < MAX_RANGES &&
	       (next = dwarf_ranges(&code->scope->die, next, &base, &start, &end)) > 0) {
		const struct elf_symbol *part = start < end ? range_symbol(object, start) : NULL;

		if (part && part != entry && elf_symbol_is_cold(part))
			ranges[count++] = extent_of(object, part);
	}
	if (!code->scope && only_symbol(object, entry->name, strlen(entry->name), "")) {
		const struct elf_symbol *part = only_symbol(object, entry->name,
							    strlen(entry->name), ".cold");

		if (part)
			ranges[count++] = extent_of(object, part);
	}
	code->ranges = arena_copy(&object->arena, ranges, count * sizeof(*ranges));
	code->nr_ranges = count;
	return code->ranges ? 0 : -ENOMEM;
}

static struct code_symbol *new_symbol(struct object *object, const struct elf_symbol *entry,
				      struct scope *scope)
{
	struct code_symbol *code = arena_alloc(&object->arena, sizeof(*code));

	if (!code)
		return NULL;
	code->object = object;
	code->address = entry->address;
	code->is_global = entry->binding != STB_LOCAL;
	code->scope = scope;
	code->symbol.function = object_function(object, scope ? &scope->die : NULL, entry->name);
	if (!code->symbol.function || find_ranges(object, code, entry) ||
	    map_put(&object->symbols, entry->address, 0, code))
		return NULL;
	return code;
}

static int function_scope_at(struct object *object, uint64_t address, struct scope **ret)
{
	struct scope *unit;
	int err = scopes_unit_at(&object->scopes, address, &unit);

	*ret = NULL;
	return err || !unit ? err : scopes_child_at(&object->scopes, unit, address, ret);
}

/* On arm64, gcc may begin a function's DWARF only after the nops that the tracer patches. */
static int scope_of(struct object *object, const struct elf_symbol *symbol, struct scope **ret)
{
	int err = function_scope_at(object, symbol->address, ret);

	if (err || *ret || symbol->type != STT_FUNC || !symbol->size)
		return err;
	return function_scope_at(object, symbol->address + symbol->size - 1, ret);
}

int object_symbol_at(struct object *object, uint64_t address, const struct symbol **ret)
{
	const struct elf_symbol *symbol = symtab_at(&object->symtab, address);
	struct code_symbol *code;

	*ret = NULL;
	if (!symbol || is_padding(symbol))
		return 0;
	code = map_get(&object->symbols, symbol->address, 0);
	if (!code) {
		const struct elf_symbol *entry;
		struct scope *scope;
		int err = scope_of(object, symbol, &scope);

		if (err)
			return err;
		entry = find_entry(object, symbol, scope);
		err = entry != symbol && !scope ? scope_of(object, entry, &scope) : 0;
		if (err)
			return err;
		code = map_get(&object->symbols, entry->address, 0);
		if (!code)
			code = new_symbol(object, entry, scope);
		if (!code || map_put(&object->symbols, symbol->address, 0, code))
			return -ENOMEM;
	}
	*ret = &code->symbol;
	return 0;
}

int object_find_global(struct object *object, const char *name, const struct symbol **ret)
{
	const struct elf_symbol *symbol = NULL;

	*ret = NULL;
	while ((symbol = symtab_named(&object->symtab, name, symbol))) {
		if (symbol->binding != STB_LOCAL)
			return object_symbol_at(object, symbol->address, ret);
	}
	return 0;
}

/* Moves *@inlined to its child @scope, unless that is a rejoined part, which is no frame. */
static int enter_scope(struct object *object, struct scope *scope, const struct inlined **inlined)
{
	struct code_inlined *code = scope->cookie;

	if (!code && die_is_rejoined_part(&scope->die, &scope->parent->die))
		return 0;
	if (!code) {
		code = arena_alloc(&object->arena, sizeof(*code));
		if (!code)
			return -ENOMEM;
		code->scope = scope;
		code->inlined.outer = *inlined;
		code->inlined.function = object_function(object, &scope->die, NULL);
		if (!code->inlined.function ||
		    (object->config->sources &&
		     sources_call(&object->sources, &scope->die, &code->inlined.called_at)))
			return -ENOMEM;
		scope->cookie = code;
	}
	*inlined = &code->inlined;
	return 0;
}

static int find_chain(struct object *object, uint64_t address, struct place *place)
{
	struct scope *scope = code_symbol_of(place->host)->scope;

	for (unsigned int depth = 0; scope; depth++) {
		int err = depth > MAX_SCOPE_DEPTH ?
				  scopes_corrupt(&object->scopes) :
				  scopes_child_at(&object->scopes, scope, address, &scope);

		if (!err && scope)
			err = enter_scope(object, scope, &place->inlined);
		if (err)
			return err;
	}
	return 0;
}

static int find_line(struct object *object, uint64_t address, struct position *ret)
{
	struct scope *unit;
	int err = scopes_unit_at(&object->scopes, address, &unit);

	return err || !unit ? err : sources_line(&object->sources, &unit->die, address, ret);
}

const char *object_producer_of(const struct symbol *symbol)
{
	struct scope *scope = code_symbol_of(symbol)->scope;

	return scope ? die_string(&scope->parent->die, DW_AT_producer) : NULL;
}

int object_rows_at(struct object *object, uint64_t address, struct table_rows *ret)
{
	struct scope *unit;
	int err = scopes_unit_at(&object->scopes, address, &unit);

	ret->count = 0;
	return err || !unit ? err : sources_rows(&object->sources, &unit->die, address, ret);
}

static int new_place(struct object *object, const struct symbol *host, uint64_t address,
		     const struct place **ret)
{
	struct code_place *code = arena_alloc(&object->arena, sizeof(*code));
	int err;

	if (!code)
		return -ENOMEM;
	code->place.host = host;
	code->address = address;
	err = find_chain(object, address, &code->place);
	if (!err)
		err = branch_read(&object->symtab, &object->relocations, address, &code->branch);
	if (!err && object->config->sources)
		err = find_line(object, address, &code->place.position);
	if (!err)
		err = map_put(&object->places, address, 0, &code->place);
	if (!err)
		*ret = &code->place;
	return err;
}

static bool covers(const struct code_symbol *code, uint64_t address)
{
	for (size_t i = 0; i < code->nr_ranges; i++) {
		if (address >= code->ranges[i].start && address < code->ranges[i].end)
			return true;
	}
	return false;
}

int object_place_at(struct object *object, uint64_t address, const struct place **ret)
{
	const struct symbol *host;
	struct scope *scope, *unit;
	int err;

	*ret = map_get(&object->places, address, 0);
	if (*ret)
		return 0;
	err = object_symbol_at(object, address, &host);
	if (err || !host)
		return err;
	scope = code_symbol_of(host)->scope;
	/* A weak function that was overridden stays behind, without a symbol of its own. */
	if (scope && !covers(code_symbol_of(host), address) && !die_is_assembly(&scope->die))
		return 0;
	if (!scope) {
		err = scopes_unit_at(&object->scopes, address, &unit);
		if (err || (unit && unit->is_missing))
			return err;
	}
	return new_place(object, host, address, ret);
}
