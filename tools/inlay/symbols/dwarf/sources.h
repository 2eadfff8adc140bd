/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Files and lines, with paths relative to the kernel tree. A unit's line table is read when it is
 * first needed. What the DWARF does not tell stays NULL and 0; the only error is -ENOMEM.
 */
#ifndef INLAY_SYMBOLS_DWARF_SOURCES_H
#define INLAY_SYMBOLS_DWARF_SOURCES_H

#include <elfutils/libdw.h>

#include "trace/function.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* A zeroed one is ready for use. */
struct sources {
	struct map units;
	struct map first_units; /* by path: the first that it was asked of */
	struct arena arena;
};

void sources_clear(struct sources *sources);

/* Where the function that @die is a copy of is defined. */
int sources_definition(struct sources *sources, Dwarf_Die *die, struct position *ret);
/* Where the inlined copy @die is called. */
int sources_call(struct sources *sources, Dwarf_Die *die, struct position *ret);
/* The line of the code at @address in @unit. */
int sources_line(struct sources *sources, Dwarf_Die *unit, uint64_t address, struct position *ret);

/* The rows of a line table that start at one address. The last comes first, and is the code's own. */
struct table_rows {
	size_t count;
	struct table_row {
		struct position position;
		int column;
		bool is_statement; /* one begins here, though it may have no code */
	} items[32];
};

int sources_rows(struct sources *sources, Dwarf_Die *unit, uint64_t address,
		 struct table_rows *ret);
/* A unit that has given @path, and its place in that unit's files. Returns 1, 0 or -ENOMEM. */
int sources_find(struct sources *sources, const char *path, Dwarf_Die *unit, size_t *index);

#endif
