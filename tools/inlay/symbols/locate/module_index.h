/* SPDX-License-Identifier: GPL-2.0-only */
/* Module files, by the name that the kernel gives the module. The only error is -ENOMEM. */
#ifndef INLAY_SYMBOLS_LOCATE_MODULE_INDEX_H
#define INLAY_SYMBOLS_LOCATE_MODULE_INDEX_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed index is empty. */
struct module_index {
	struct module_file {
		const char *name, *path; /* interned */
	} * files; /* in the order they were added */
	size_t count, capacity;
};

void module_index_clear(struct module_index *index);

/* @name is interned, or NULL to take it from @path. */
int module_index_add(struct module_index *index, const char *path, const char *name);
/* Adds the modules in @directory. What cannot be read is left out. */
int module_index_add_tree(struct module_index *index, const char *directory, bool recursive);
/* Adds the modules that the build tree at @directory lists in modules.order, if it does. */
int module_index_add_build(struct module_index *index, const char *directory);

#endif
