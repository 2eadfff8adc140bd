/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a function's variables are: in its stack frame, and in its source. */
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
/* Whether @function, which is the host of @place or inlined around it, declares one at @line. */
bool variables_declared_at(const struct place *place, const struct function *function,
			   unsigned int line);

#endif
