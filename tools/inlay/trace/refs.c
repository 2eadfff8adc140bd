// SPDX-License-Identifier: GPL-2.0-only
#include "trace/refs.h"

#include <string.h>

#include "trace/rust.h"
#include "util/containers/intern.h"

/* Interning compares bytes, so a key must have no padding. */
_Static_assert(sizeof(struct func_ref) == 2 * sizeof(char *) + 8, "func_ref has padding");
_Static_assert(sizeof(struct site_ref) == 5 * sizeof(char *) + 24, "site_ref has padding");

const struct func_ref *func_ref_get(const struct func_ref *key)
{
	struct func_ref func = *key;

	return rust_rename(&func.name) ? NULL : (const void *)intern_bytes(&func, sizeof(func));
}

const struct site_ref *site_ref_get(const struct site_ref *key)
{
	struct site_ref site = *key;

	return rust_rename(&site.symbol) ? NULL : (const void *)intern_bytes(&site, sizeof(site));
}

unsigned int symbol_base_length(const char *symbol)
{
	/* No C name holds a dot, but a symbol may start with one. */
	return *symbol ? 1 + strcspn(symbol + 1, ".") : 0;
}
