// SPDX-License-Identifier: GPL-2.0-only
#include "trace/origin.h"

#include <stdbool.h>

#include "util/containers/intern.h"
#include "util/io/writer.h"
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
	struct writer name __cleanup(writer_clear) = {};
	const char *file = function->file, *end;

	if (function->module) {
		writer_printf(&name, "[%s]", function->module);
		return writer_string(&name) ? intern(name.data) : NULL;
	}

	end = file ? strchr(file, '/') : NULL;
	if (!end || end == file)
		return intern(ORIGIN_UNKNOWN);
	if (has_subsystems(file))
		end = strchr(end + 1, '/') ?: end;
	return intern_bytes(file, end - file);
}
