/* SPDX-License-Identifier: GPL-2.0-only */
/* The inside of struct debuginfo: the files that are open, and those that the user named. */
#ifndef INLAY_SYMBOLS_LOCATE_DEBUGINFO_H
#define INLAY_SYMBOLS_LOCATE_DEBUGINFO_H

#include "symbols/locate/module_index.h"
#include "symbols/object.h"

struct debuginfo {
	const struct debuginfo_config *config;
	struct module_index named_modules; /* --modules */
	struct map objects; /* by path and module */
};

/*
 * Opens @path as @module, or as vmlinux if that is NULL, unless it is open already. Says at
 * @level why it cannot.
 */
int debuginfo_open(struct debuginfo *debuginfo, const char *path, const char *module,
		   enum log_level level, struct object **ret);

#endif
