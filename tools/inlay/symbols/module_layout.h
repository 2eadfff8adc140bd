/* SPDX-License-Identifier: GPL-2.0-only */
/* Places an address in a module whose sections the kernel hides, by a patch site near it. */
#ifndef INLAY_SYMBOLS_MODULE_LAYOUT_H
#define INLAY_SYMBOLS_MODULE_LAYOUT_H

#include "symbols/object.h"

/*
 * The address in @object of the code at @addr at run time, where @hook is a traceable function at
 * or below it. 0 if @hook does not fit the file, or @addr lies beyond what it can tell of.
 */
uint64_t module_layout_translate(const struct object *object, const struct func_ref *hook,
				 uint64_t addr);

#endif
