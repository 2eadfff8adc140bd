/* SPDX-License-Identifier: GPL-2.0-only */
/* Questions about a single DIE. An attribute that it lacks is taken from its abstract origin. */
#ifndef INLAY_SYMBOLS_DWARF_DIE_H
#define INLAY_SYMBOLS_DWARF_DIE_H

#include <dwarf.h>

#include "symbols/elf/image.h"

/* Deeper DIEs than this are taken for corruption. */
#define MAX_SCOPE_DEPTH 256

/* These give 0, NULL or false if there is no such attribute. */
uint64_t die_number(Dwarf_Die *die, unsigned int attribute);
const char *die_string(Dwarf_Die *die, unsigned int attribute);
bool die_follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *ret);

/* What the function that @die is a copy of is called: for Rust, its whole path. May be NULL. */
const char *die_function_name(Dwarf_Die *die);
bool die_has_code(Dwarf_Die *die);
bool die_is_assembly(Dwarf_Die *die);
/* Whether @inlined is no call, but a split-off .part of @outer that gcc inlined back. */
bool die_is_rejoined_part(Dwarf_Die *inlined, Dwarf_Die *outer);

/*
 * Finds the bytes of @unit, from its header on, and returns their number. Returns 0 if they are not
 * in the .debug_info of @image, as those of a split unit are not.
 */
size_t die_unit_bytes(const struct image *image, Dwarf_Die *unit, const uint8_t **ret);

#endif
