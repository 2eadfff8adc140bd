/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The DIEs that hold code, by address: units, the functions in them, and the inlined copies in
 * those. Each is read when it is first asked for. Corrupt DWARF is reported here, as -EBADMSG.
 */
#ifndef INLAY_SYMBOLS_DWARF_SCOPES_H
#define INLAY_SYMBOLS_DWARF_SCOPES_H

#include "symbols/dwarf/die.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

struct scope {
	Dwarf_Die die;
	struct scope *parent; /* NULL for a unit */
	void *cookie; /* the caller's; starts as NULL */
	bool is_missing; /* a split unit whose .dwo file was not found */

	/* Private. */
	bool is_indexed;
	struct scope_span *spans;
	size_t nr_spans;
};

/* Set the image, and zero the rest. */
struct scopes {
	const struct image *image;

	/* Private. */
	struct arena arena;
	struct map units; /* by the offset of their DIE */
	struct scope all_units; /* indexed only if .debug_aranges fails */
	bool told_of_missing;
};

void scopes_clear(struct scopes *scopes);

/* The unit that holds @address, and the child of @parent that does. *@ret is NULL if none. */
int scopes_unit_at(struct scopes *scopes, uint64_t address, struct scope **ret);
int scopes_child_at(struct scopes *scopes, struct scope *parent, uint64_t address,
		    struct scope **ret);

/* A visitor's first result that is not 0 ends the walk, and is returned. */
struct die_visitor {
	int (*visit)(struct die_visitor *visitor, Dwarf_Die *die);
};

/* These keep nothing. A unit's children are its functions with code; others' are inlined copies. */
int scopes_visit_units(struct scopes *scopes, struct die_visitor *visitor);
int scopes_visit_children(struct scopes *scopes, Dwarf_Die *parent, struct die_visitor *visitor);
/* Visits the copies in @function at any depth, but for rejoined parts. */
int scopes_visit_inlined(struct scopes *scopes, Dwarf_Die *function, struct die_visitor *visitor);

/* Reports libdw's last error. */
int scopes_corrupt(const struct scopes *scopes);

#endif
