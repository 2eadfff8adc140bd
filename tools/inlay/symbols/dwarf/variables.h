/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a function keeps the variables whose address it may take. */
#ifndef INLAY_SYMBOLS_DWARF_VARIABLES_H
#define INLAY_SYMBOLS_DWARF_VARIABLES_H

#include "symbols/symbols.h"

/* In place of a register: the stack pointer as it was before the call. */
#define VARIABLES_FROM_CFA (-1)

/* Below this place in a frame lie only saved and spilled registers. */
struct variables_start {
	int reg; /* DWARF's number */
	int32_t offset; /* INT32_MIN if the DWARF does not tell */
};

/* The variables of inlined functions count too. @symbol may be NULL. */
struct variables_start variables_find_start(const struct symbol *symbol);

#endif
