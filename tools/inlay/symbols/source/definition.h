/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a function's definition in the text of a source file, by the kernel's coding style. */
#ifndef INLAY_SYMBOLS_SOURCE_DEFINITION_H
#define INLAY_SYMBOLS_SOURCE_DEFINITION_H

#include <stdbool.h>

#include "symbols/source/source_file.h"

/* True only if that is sure: a macro can define a function on a line that does not name it. */
bool definition_has_moved(const struct source_file *file, const char *name, unsigned int line);
/* The last line of the definition that starts at @first, or 0 if there is no such line. */
unsigned int definition_last_line(const struct source_file *file, unsigned int first);

#endif
