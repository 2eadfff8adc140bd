/* SPDX-License-Identifier: GPL-2.0-only */
/* From addresses at run time to those in the files: KASLR, and where modules were loaded. */
#ifndef INLAY_SYMBOLS_ADDRESSES_H
#define INLAY_SYMBOLS_ADDRESSES_H

#include "symbols/kernel.h"

/* Takes note that @addr at run time is @address in vmlinux, unless the offset is known. */
void addresses_learn(struct kernel *kernel, uint64_t addr, uint64_t address);

/* The address in @object's code for @addr at run time; 0 if there is none, or it is not known. */
uint64_t addresses_translate(struct kernel *kernel, const struct object *object, uint64_t addr);

/*
 * The same for a module whose place the kernel hides. @hook is the patch site of a traceable
 * function at or below @addr. 0 if it does not fit the file, or @addr lies too far from it.
 */
uint64_t addresses_translate_by_hook(const struct object *object, const struct func_ref *hook,
				     uint64_t addr);

/* For an address without a name: the module that may hold it, or NULL for vmlinux. */
const char *addresses_module_at(struct kernel *kernel, uint64_t addr);

#endif
