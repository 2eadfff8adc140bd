/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells whether a source file defines a function where debug info says so. */
#ifndef INLAY_SYMBOLS_SOURCE_DEFINITION_H
#define INLAY_SYMBOLS_SOURCE_DEFINITION_H

#include <stdbool.h>

#include "symbols/source/source_file.h"

/* True only if that is sure: a macro can define a function on a line that does not name it. */
bool definition_has_moved(const struct source_file *file, const char *name, unsigned int line);

#endif
