/* SPDX-License-Identifier: GPL-2.0-only */
/* The relocations of a module's loaded sections. vmlinux has none. */
#ifndef INLAY_SYMBOLS_ELF_RELOCATIONS_H
#define INLAY_SYMBOLS_ELF_RELOCATIONS_H

#include "symbols/elf/image.h"

struct relocation {
	uint64_t address; /* of the field */
	uint64_t target; /* symbol plus addend; for an import, the addend alone */
	const char *import; /* the name of a symbol that the module lacks, or NULL; not interned */
};

struct relocations {
	struct relocation *items; /* by address */
	size_t count, capacity;
};

/* Fills a zeroed @relocations, which the caller clears even after an error. Reports. */
int relocations_read(struct relocations *relocations, const struct image *image);
void relocations_clear(struct relocations *relocations);
/* That of the field at @address, or NULL. */
const struct relocation *relocations_find(const struct relocations *relocations, uint64_t address);

#endif
