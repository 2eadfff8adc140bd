/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares a source file with what debug info says of the one that was compiled. */
#ifndef INLAY_SYMBOLS_SOURCE_DIFFERENCE_H
#define INLAY_SYMBOLS_SOURCE_DIFFERENCE_H

#include "symbols/kernel.h"
#include "symbols/source/source_file.h"

/*
 * Sets file->difference if an open object of @kernel shows one. Returns 1 if a checksum proves
 * the file to be the same, else 0 or -ENOMEM.
 */
int difference_from_dwarf(struct kernel *kernel, struct source_file *file);
/* The same by the place of one function. Returns 0 or -ENOMEM. */
int difference_from_definition(struct source_file *file, const char *name, unsigned int line);

#endif
