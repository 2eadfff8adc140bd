/* SPDX-License-Identifier: GPL-2.0-only */
/* The checksums of source files, which clang puts in a DWARF 5 line table and libdw does not give. */
#ifndef INLAY_SYMBOLS_DWARF_CHECKSUM_H
#define INLAY_SYMBOLS_DWARF_CHECKSUM_H

#include "symbols/elf/image.h"

#define MD5_SIZE 16

/* The MD5 of the file at @index in the table of @unit, or NULL. It belongs to @image. */
const uint8_t *unit_file_checksum(const struct image *image, Dwarf_Die *unit, size_t index);

#endif
