/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Steps over the types and declarations that make up nearly all of a unit. libdw decodes the
 * abbreviation anew for each DIE; here it does so once, and DIEs of a fixed size are then skipped.
 */
#ifndef INLAY_SYMBOLS_DWARF_SKIM_H
#define INLAY_SYMBOLS_DWARF_SKIM_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

#define SKIM_ABBREVS 512

struct skim {
	const uint8_t *start, *end; /* of the unit */
	struct stride {
		uint8_t kind;
		uint8_t offset; /* of the next DIE, or of the reference to it */
	} strides[SKIM_ABBREVS];
};

/* The first byte after the unit that @die is in, or NULL if that is corrupt. */
const uint8_t *die_unit_end(Dwarf_Die *die);
bool die_has_code(Dwarf_Die *die);

void skim_init(struct skim *skim, Dwarf_Die *unit);
/*
 * As dwarf_siblingof() in place, for a child of the unit, but it may go further: past DIEs that
 * have no code and are no namespace.
 */
int skim_next(struct skim *skim, Dwarf_Die *die);

#endif
