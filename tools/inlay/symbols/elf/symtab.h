/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols in an image's code, as kallsyms sees them. */
#ifndef INLAY_SYMBOLS_ELF_SYMTAB_H
#define INLAY_SYMBOLS_ELF_SYMTAB_H

#include "symbols/elf/image.h"

struct elf_symbol {
	uint64_t address;
	const char *name; /* the image's; not interned */
	uint32_t size; /* st_size */
	uint32_t distance; /* to the next higher symbol; 0 for the last of a section */
	uint32_t index; /* in the file's table */
	uint16_t section;
	uint8_t type, binding; /* STT_*, STB_* */
};

/* Whether it is the unlikely part of a function, which the compiler has moved away. */
bool elf_symbol_is_cold(const struct elf_symbol *symbol);

struct symtab {
	const struct image *image;

	/* Private. */
	struct elf_symbol *symbols; /* by address; of aliases, the kernel's choice is first */
	size_t count;
	/* Hash chains by name, of indexes plus one. A struct map would slow a short run by a fifth. */
	uint32_t *buckets, *next;
};

/* Fills a zeroed @symtab, which the caller clears even after an error. Reports at @level. */
int symtab_read(struct symtab *symtab, const struct image *image, enum log_level level);
void symtab_clear(struct symtab *symtab);

/* The symbol that kallsyms would name for @address, or NULL if that is not in code. */
const struct elf_symbol *symtab_at(const struct symtab *symtab, uint64_t address);
/* The symbol called @name that follows @previous, or the first if that is NULL. NULL at the end. */
const struct elf_symbol *symtab_named(const struct symtab *symtab, const char *name,
				      const struct elf_symbol *previous);

/* The address of any defined symbol, data too, or 0. Slow: it searches the whole table. */
uint64_t symtab_search(const struct image *image, const char *name);
/* The image's whole table, or NULL. *@names is the index of the section with its names. */
Elf_Data *symtab_data(const struct image *image, size_t *names);

#endif
