// SPDX-License-Identifier: GPL-2.0-only
#include "trace/function.h"

#include "trace/refs.h"
#include "trace/rust.h"
#include "util/containers/intern.h"

const struct function *function_get(const struct function *key)
{
	struct function function = *key;

	if (rust_rename(&function.name))
		return NULL;
	if (!function.source_name || function.name != key->name) {
		const char *name = symbol_undotted(function.name);

		function.source_name = intern_bytes(name, symbol_base_length(name));
	}
	if (!function.source_name)
		return NULL;
	return (const void *)intern_bytes(&function, sizeof(function));
}

const struct function *function_named(const char *name)
{
	struct function key = { .name = intern(name) };

	return key.name ? function_get(&key) : NULL;
}
