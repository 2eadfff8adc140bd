/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions that the running kernel can hook. Errors are reported here. */
#ifndef INLAY_CAPTURE_FTRACE_FUNCTIONS_H
#define INLAY_CAPTURE_FTRACE_FUNCTIONS_H

#include "capture/tracefs/tracing.h"
#include "symbols/symbols.h"

struct traceable {
	const char *name;
	const char *module; /* NULL for vmlinux */
};

/* Sorted by name. A zeroed list is empty. */
struct functions {
	struct traceable *items;
	size_t count, capacity;
	char *text; /* which the items point into */
};

int functions_load(struct functions *functions, struct tracing *tracing);
/* Usable as a guard. */
void functions_clear(struct functions *functions);
/* The name under which @symbol can be hooked, or NULL. */
const char *functions_name_of(const struct functions *functions, struct symbols *symbols,
			      const struct symbol *symbol);
/* Prints those that match, then the inlined ones with their hosts if there are @symbols. */
int functions_print(const struct functions *functions, struct symbols *symbols, const char *pattern,
		    struct writer *out);

#endif
