/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that a compiler has described in DWARF: for when the code cannot be read. */
#ifndef INLAY_SYMBOLS_DWARF_CALL_SITES_H
#define INLAY_SYMBOLS_DWARF_CALL_SITES_H

#include "symbols/object.h"

struct call_site {
	uint64_t address; /* inside the instruction */
	const char *callee; /* its name in the source, not interned; NULL if the call is indirect */
	bool tail;
};

typedef int call_site_fn(const struct call_site *site, void *context);

/* Calls @found for each site in @symbol, which must have an object, until it does not return 0. */
int call_sites_visit(const struct symbol *symbol, call_site_fn *found, void *context);

#endif
