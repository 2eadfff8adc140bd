/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tells from a unit's bytes that no DIE in it has a certain name, so that libdw need not walk it. gcc
 * writes a name as its offset in .debug_str, so those four bytes must be in the unit. This makes the
 * search for a function's inlined copies about five times as fast.
 */
#ifndef INLAY_SYMBOLS_DWARF_NAME_FILTER_H
#define INLAY_SYMBOLS_DWARF_NAME_FILTER_H

#include "symbols/dwarf/die.h"

#define MAX_NAME_OFFSETS 8

/* A zeroed one rules nothing out. */
struct name_filter {
	const struct image *image; /* NULL if the filter is of no use for it */
	uint8_t offsets[MAX_NAME_OFFSETS][4]; /* in the file's byte order */
	size_t nr_offsets;
};

void name_filter_init(struct name_filter *filter, const struct image *image, const char *name,
		      size_t len);
bool name_filter_excludes(const struct name_filter *filter, Dwarf_Die *unit);

/* Whether any name in @image may contain @text. image_load() must not follow. */
bool debug_strings_may_hold(const struct image *image, const char *text, size_t len);

#endif
