/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call or jump that ends at an address, read backwards and without a disassembler. That is
 * only evidence, as the kernel patches its code: enough to choose among functions of one name.
 */
#ifndef INLAY_SYMBOLS_ELF_BRANCH_H
#define INLAY_SYMBOLS_ELF_BRANCH_H

#include <stdint.h>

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

struct object;

/* @address is that of the instruction's last byte. */
int branch_read(struct object *object, uint64_t address, struct branch *ret);

#endif
