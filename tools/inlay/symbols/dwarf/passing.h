/* SPDX-License-Identifier: GPL-2.0-only */
/* How C passes a value of some type, by the System V ABI of x86-64 and by arm64's AAPCS64. */
#ifndef INLAY_SYMBOLS_DWARF_PASSING_H
#define INLAY_SYMBOLS_DWARF_PASSING_H

#include <elfutils/libdw.h>

enum passing {
	PASSING_UNSURE, /* it is not in general registers, compilers differ, or DWARF cannot tell */
	PASSING_NOTHING, /* an empty structure */
	PASSING_ONE_REGISTER,
	PASSING_TWO_REGISTERS,
	PASSING_ALIGNED_PAIR, /* two registers, for a type that is or may be aligned to 16 bytes */
	PASSING_MEMORY, /* on x86-64 a copy on the stack, on arm64 a pointer to a copy */
};

/* @machine is EM_X86_64 or EM_AARCH64. */
enum passing passing_of(Dwarf_Die *type, unsigned int machine);

#endif
