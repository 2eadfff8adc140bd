// SPDX-License-Identifier: GPL-2.0-only
#include "trace/pattern.h"

#include <fnmatch.h>
#include <string.h>

#include "trace/refs.h"
#include "util/compiler.h"

/* The kernel's KSYM_NAME_LEN. */
#define NAME_SIZE 512

static bool module_matches(const char *glob, const char *module)
{
	if (*glob == '!')
		return !module_matches(glob + 1, module);
	return module && (!*glob || fnmatch(glob, module, 0) == 0);
}

bool pattern_matches(const char *pattern, const char *name, const char *module)
{
	const char *command = strstr(pattern, MODULE_COMMAND);
	char glob[NAME_SIZE], base[NAME_SIZE];

	if (command) {
		if (!module_matches(command + strlen(MODULE_COMMAND), module))
			return false;
		if (command == pattern)
			return true;
		snprintf(glob, sizeof(glob), "%.*s", (int)(command - pattern), pattern);
		pattern = glob;
	}
	if (*pattern != '.')
		name = symbol_undotted(name);
	if (fnmatch(pattern, name, 0) == 0)
		return true;
	if (!strchr(name, '.'))
		return false;
	snprintf(base, sizeof(base), "%.*s", (int)symbol_base_length(name), name);
	return fnmatch(pattern, base, 0) == 0;
}

bool any_pattern_matches(const struct strlist *patterns, const char *name, const char *module)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (pattern_matches(patterns->items[i], name, module))
			return true;
	}
	return false;
}
