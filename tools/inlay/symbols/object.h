/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * vmlinux or one module, as its file has it: symbols and places by address. All addresses here
 * are the image's, never those at run time. Errors are reported here.
 */
#ifndef INLAY_SYMBOLS_OBJECT_H
#define INLAY_SYMBOLS_OBJECT_H

#include "symbols/dwarf/scopes.h"
#include "symbols/dwarf/sources.h"
#include "symbols/elf/branch.h"
#include "symbols/symbols.h"

struct object {
	const char *module; /* interned; NULL for vmlinux */
	const struct debuginfo_config *config;
	struct image *image;
	struct symtab symtab;
	struct relocations relocations;
	struct scopes scopes;
	struct sources sources;
	/* For a separate debug file: its code has been searched for; the user knows there is none. */
	bool is_code_sought, told_of_no_code;
	struct arena arena; /* lives as long as the object */

	/* Private. */
	struct map symbols, places;
};

struct code_range {
	uint64_t start, end;
};

/* What every struct symbol is part of. */
struct code_symbol {
	struct symbol symbol;
	uint64_t address; /* of its entry */
	bool is_global;
	const struct signature *signature; /* NULL until asked for, like the details */
	const struct code_details *details;

	/* NULL or 0 in a stored symbol, and in generated code. */
	struct object *object;
	struct scope *scope; /* its DW_TAG_subprogram, or NULL */
	const struct code_range *ranges; /* the first starts at the entry; the others are .cold */
	size_t nr_ranges;
};

/* What every struct place is part of. */
struct code_place {
	struct place place;
	struct branch branch;
	uint64_t address; /* as object_place_at() got it; 0 if stored */
};

/* What every struct inlined is part of. */
struct code_inlined {
	struct inlined inlined;
	struct scope *scope; /* NULL if stored */
};

static inline struct code_symbol *code_symbol_of(const struct symbol *symbol)
{
	return container_of(symbol, struct code_symbol, symbol);
}

static inline const struct code_place *code_place_of(const struct place *place)
{
	return container_of(place, struct code_place, place);
}

static inline const struct code_inlined *code_inlined_of(const struct inlined *inlined)
{
	return container_of(inlined, struct code_inlined, inlined);
}

/* Takes @image, also when it fails, which it says at @level. */
int object_new(struct image *image, const char *module, const struct debuginfo_config *config,
	       enum log_level level, struct object **ret);
void object_free(struct object *object);

/*
 * Takes the code that a separate debug file lacks from the file at @path. Returns 1 if that is of
 * the same build, else 0, or a negative errno. Places that were made before do not gain from it.
 */
int object_borrow_code(struct object *object, const char *path);

/* The function that holds @address. *@ret is NULL if there is none. */
int object_symbol_at(struct object *object, uint64_t address, const struct symbol **ret);
/* The function called @name that is not static. *@ret is NULL if there is none. */
int object_find_global(struct object *object, const char *name, const struct symbol **ret);
/*
 * The place of the call or jump whose last byte is at @address: a return address minus one.
 * *@ret is NULL if no function holds it, or if the .dwo file that describes it is missing.
 */
int object_place_at(struct object *object, uint64_t address, const struct place **ret);
/* The compiler of @symbol, as its unit names it, or NULL. */
const char *object_producer_of(const struct symbol *symbol);
/* As sources_rows(). */
int object_rows_at(struct object *object, uint64_t address, struct table_rows *ret);

/*
 * The function that @die, which may be NULL, is a copy of. @symbol is its name as machine code,
 * or NULL for an inlined copy. NULL if out of memory.
 */
const struct function *object_function(struct object *object, Dwarf_Die *die, const char *symbol);

#endif
