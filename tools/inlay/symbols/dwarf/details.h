/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of symbols_details() that a recording needs with files and lines. */
#ifndef INLAY_SYMBOLS_DWARF_DETAILS_H
#define INLAY_SYMBOLS_DWARF_DETAILS_H

#include "symbols/object.h"

struct function_list {
	const struct function **items;
	size_t count, capacity;
};

static inline void function_list_clear(struct function_list *list)
{
	free(list->items);
}

/* Adds each function that is inlined into @code, which has an object, once to the empty @list. */
int details_list_inlined(const struct code_symbol *code, bool with_source,
			 struct function_list *list);

#endif
