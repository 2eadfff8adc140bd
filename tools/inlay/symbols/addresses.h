/* SPDX-License-Identifier: GPL-2.0-only */
/* From addresses at run time to those in the files: KASLR, and where modules were loaded. */
#ifndef INLAY_SYMBOLS_ADDRESSES_H
#define INLAY_SYMBOLS_ADDRESSES_H

#include "symbols/kernel.h"

/* Set the kernel, and zero the rest. */
struct addresses {
	struct kernel *kernel;

	/* Private. */
	uint64_t slide;
	bool has_slide, told_of_no_slide;
};

/* Takes note that @addr at run time is @address in vmlinux, unless the offset is known. */
void addresses_learn(struct addresses *addresses, uint64_t addr, uint64_t address);

/* The address in @object's code for @addr at run time; 0 if there is none, or it is not known. */
uint64_t addresses_translate(struct addresses *addresses, const struct object *object,
			     uint64_t addr);

/* For an address without a name: the module that may hold it, or NULL for vmlinux. */
const char *addresses_module_at(struct addresses *addresses, uint64_t addr);

#endif
