// SPDX-License-Identifier: GPL-2.0-only
#include "trace/origin.h"

#include <stdbool.h>
#include <string.h>

#include "util/compiler.h"
#include "util/containers/intern.h"
#include "util/text/prefix.h"

/* Whether @path is in a directory whose subdirectories are subsystems of their own. */
static bool has_subsystems(const char *path)
{
	static const char *const directories[] = { "drivers/", "fs/", "kernel/", "net/" };

	for (size_t i = 0; i < ARRAY_SIZE(directories); i++) {
		if (starts_with(path, directories[i]))
			return true;
	}
	return false;
}

const char *function_origin(const struct function *function)
{
	const char *file = function->file, *end;

	if (function->module)
		return intern_printf("[%s]", function->module);
	end = file ? strchr(file, '/') : NULL;
	if (!end || end == file)
		return intern(ORIGIN_UNKNOWN);
	if (has_subsystems(file))
		end = strchr(end + 1, '/') ?: end;
	return intern_bytes(file, end - file);
}
