/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Code as a trace refers to it, before any debug info is asked. References and their strings are
 * interned: equal ones have equal pointers, and intern_id() numbers them.
 */
#ifndef INLAY_TRACE_REFS_H
#define INLAY_TRACE_REFS_H

#include <stdint.h>

/* A traced function. */
struct func_ref {
	const char *name; /* with its clone suffix; "0x..." if the trace gives only an address */
	const char *module; /* NULL for vmlinux */
	uint64_t addr; /* of the patch site at run time; 0 if unknown, as in text */
};

enum site_flags {
	SITE_PRINTED = 1, /* by another profiler: see symbols/printed.h */
	SITE_NO_OFFSET = 2,
	SITE_SOURCE_NAME = 4, /* the name is from debug info, and may be no symbol */
};

/* A return address: symbol+offset/size [module] <addr>. */
struct site_ref {
	const char *symbol; /* NULL if the trace gives only an address */
	const char *module;
	uint64_t offset;
	uint64_t size; /* the distance to the next symbol, as kallsyms has it; 0 if unknown */
	uint64_t addr; /* at run time; 0 if unknown */
	/* Without a symbol, in what may be a module: the nearest patch site below. Else NULL. */
	const struct func_ref *hook;
	/* What that profiler says is inlined here, the outermost first; or NULL. */
	const struct site_ref *inlined;
	uintptr_t flags; /* enum site_flags */
};

/* The strings in @key must be interned already. Rust names are demangled. NULL if out of memory. */
const struct func_ref *func_ref_get(const struct func_ref *key);
const struct site_ref *site_ref_get(const struct site_ref *key);

/* With ppc64's first ABI, the code of a function "f" has the symbol ".f". */
static inline const char *symbol_undotted(const char *symbol)
{
	return symbol + (symbol[0] == '.' && symbol[1]);
}

/* The length of @symbol without suffixes such as ".isra.0", ".part.0" or ".cold". */
unsigned int symbol_base_length(const char *symbol);

#endif
