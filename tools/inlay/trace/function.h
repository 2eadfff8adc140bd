/* SPDX-License-Identifier: GPL-2.0-only */
/* A function as frames and profiles show it. Interned, like the references in refs.h. */
#ifndef INLAY_TRACE_FUNCTION_H
#define INLAY_TRACE_FUNCTION_H

#include <stdint.h>

struct function {
	const char *name; /* the kernel's symbol, or the source name of an inlined function */
	const char *source_name; /* what the source calls it: the same for all clones and aliases */
	const char *module; /* NULL for vmlinux */
	const char *file; /* where it is defined, relative to the kernel tree; NULL if not known */
	uintptr_t line;
};

/* A place in the source. */
struct position {
	const char *file; /* interned; NULL if not known */
	unsigned int line;
};

/*
 * The strings in @key must be interned already. A source_name of NULL stands for the name without
 * its suffixes. NULL if out of memory.
 */
const struct function *function_get(const struct function *key);
/* A function of which only the name is known. @name need not be interned. */
const struct function *function_named(const char *name);

#endif
