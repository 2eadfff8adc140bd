/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call or jump that ends at an address, read backwards and without a disassembler. The kernel
 * patches its code, so this is only a hint, but enough to choose among functions of one name.
 */
#ifndef INLAY_SYMBOLS_ELF_BRANCH_H
#define INLAY_SYMBOLS_ELF_BRANCH_H

#include "symbols/elf/relocations.h"
#include "symbols/elf/symtab.h"

/* Recordings store these numbers. */
enum branch_kind {
	BRANCH_NONE,
	BRANCH_CALL,
	BRANCH_INDIRECT_CALL,
	BRANCH_JUMP,
};

struct branch {
	enum branch_kind kind;
	uint64_t target; /* in the same object; 0 if it is indirect or an import */
	const char *import; /* interned: what a module calls outside itself */
};

/* @address is that of the instruction's last byte. */
int branch_read(const struct symtab *symtab, const struct relocations *relocations,
		uint64_t address, struct branch *ret);

#endif
