/* SPDX-License-Identifier: GPL-2.0-only */
/* Knows the code through which interrupts and exceptions enter the kernel, by its symbol. */
#ifndef INLAY_STACKS_ENTRY_CODE_H
#define INLAY_STACKS_ENTRY_CODE_H

#include "util/compiler.h"

enum entry_traits {
	/* The next address outwards is that of the interrupted instruction, and no return address. */
	ENTRY_SAVES_REGISTERS = BIT(0),
	ENTRY_INTERRUPT = BIT(1), /* and no exception */
};

unsigned int entry_code_traits(const char *symbol);

#endif
