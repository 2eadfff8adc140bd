/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tells from a unit's bytes that no DIE in it has a certain name, many times faster than libdw can
 * walk it. gcc writes a name as its offset in .debug_str, so those four bytes must be in the unit.
 */
#ifndef INLAY_SYMBOLS_DWARF_MENTIONS_H
#define INLAY_SYMBOLS_DWARF_MENTIONS_H

#include "symbols/elf/image.h"

#define MAX_NAME_OFFSETS 8

/* A zeroed one rules nothing out. */
struct mentions {
	bool is_usable;
	uint8_t offsets[MAX_NAME_OFFSETS][4]; /* in the file's byte order */
	size_t nr_offsets;
};

void mentions_init(struct mentions *mentions, const struct image *image, const char *name,
		   size_t len);
bool mentions_rule_out(const struct mentions *mentions, Dwarf_Die *unit);

/*
 * Whether a name in @image may hold the @len bytes of @text. Only its strings are read, and
 * image_load() must not follow.
 */
bool mentions_anywhere(const struct image *image, const char *text, size_t len);

#endif
