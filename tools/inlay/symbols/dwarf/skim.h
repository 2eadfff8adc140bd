/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Steps over the types and declarations that make up nearly all of a unit. libdw decodes each DIE's
 * attributes to find the next one. Here it does so once for each abbreviation, and further DIEs of
 * that shape are skipped by their size. That saves an eighth of the time of a typical run.
 */
#ifndef INLAY_SYMBOLS_DWARF_SKIM_H
#define INLAY_SYMBOLS_DWARF_SKIM_H

#include "symbols/dwarf/die.h"

#define SKIM_ABBREVS 512

struct skim {
	const uint8_t *bytes; /* of the unit */
	size_t size; /* 0 if they are not at hand, and then nothing is skipped */
	struct stride {
		uint8_t kind;
		uint8_t offset; /* of the next DIE, or of the reference to it */
	} strides[SKIM_ABBREVS]; /* by abbreviation code */
};

void skim_init(struct skim *skim, const struct image *image, Dwarf_Die *unit);
/*
 * As dwarf_siblingof() in place, for a child of the unit, but it may go further: past DIEs that
 * have no code and are no namespace.
 */
int skim_next(struct skim *skim, Dwarf_Die *die);

#endif
