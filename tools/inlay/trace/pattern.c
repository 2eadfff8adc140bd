// SPDX-License-Identifier: GPL-2.0-only
#include "trace/pattern.h"

#include <fnmatch.h>
#include <string.h>

#include "trace/refs.h"
#include "trace/rust.h"
#include "util/compiler.h"

/* The kernel's KSYM_NAME_LEN. */
#define NAME_SIZE 512

static bool module_matches(const char *glob, const char *module)
{
	if (*glob == '!')
		return !module_matches(glob + 1, module);
	return module && (!*glob || fnmatch(glob, module, 0) == 0);
}

static bool glob_matches(const char *pattern, const char *name)
{
	char base[NAME_SIZE];

	if (*pattern != '.')
		name = symbol_undotted(name);
	if (fnmatch(pattern, name, 0) == 0)
		return true;
	if (!strchr(name, '.'))
		return false;
	snprintf(base, sizeof(base), "%.*s", (int)symbol_base_length(name), name);
	return fnmatch(pattern, base, 0) == 0;
}

/* A Rust function has two spellings, and its path may hold brackets and stars that are no glob. */
static bool rust_matches(const char *pattern, const char *name)
{
	const char *path = rust_name(name);
	size_t len;

	if (!strchr(path, ':'))
		return false;
	if (glob_matches(pattern, path != name ? path : rust_symbol(path)))
		return true;
	pattern = rust_name(pattern);
	len = strlen(pattern);
	return strncmp(pattern, path, len) == 0 && (!path[len] || path[len] == '.');
}

bool pattern_matches(const char *pattern, const char *name, const char *module)
{
	const char *command = strstr(pattern, MODULE_COMMAND);
	char glob[NAME_SIZE];

	if (command) {
		if (!module_matches(command + strlen(MODULE_COMMAND), module))
			return false;
		if (command == pattern)
			return true;
		snprintf(glob, sizeof(glob), "%.*s", (int)(command - pattern), pattern);
		pattern = glob;
	}
	return glob_matches(pattern, name) || rust_matches(pattern, name);
}

bool any_pattern_matches(const struct strlist *patterns, const char *name, const char *module)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (pattern_matches(patterns->items[i], name, module))
			return true;
	}
	return false;
}
