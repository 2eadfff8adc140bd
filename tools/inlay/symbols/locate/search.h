/* SPDX-License-Identifier: GPL-2.0-only */
/* Looks for one kernel's debug info where users, build trees and distributions put it. */
#ifndef INLAY_SYMBOLS_LOCATE_SEARCH_H
#define INLAY_SYMBOLS_LOCATE_SEARCH_H

#include "symbols/locate/debuginfo.h"

/* Set the first fields, and zero the rest. */
struct file_search {
	struct debuginfo *debuginfo;
	const char *release; /* NULL if not known */
	const struct object *vmlinux; /* modules are looked for beside it; may be NULL */

	/* Private. */
	struct module_index modules;
	bool is_indexed;
};

void search_clear(struct file_search *search);

/* Both are NULL if nothing was found. */
struct search_result {
	struct object *object;
	struct object *other_build; /* the first with the right name, but another build ID */
};

/*
 * Finds @module, or vmlinux if that is NULL. Without a @build_id, the first file of that name that
 * has debug info is taken.
 */
int search_object(struct file_search *search, const char *module, const char *build_id,
		  struct search_result *ret);

/*
 * Opens only the headers of the file that search_object() would take, and asks no server. *@ret is
 * NULL if there is none, and otherwise the caller's.
 */
int search_peek(struct file_search *search, const char *module, const char *build_id,
		struct image **ret);

/* If @object is a separate debug file, looks once for the code of the same build. */
int search_code(struct file_search *search, struct object *object);

/* Of the running kernel, or with @module of one that it has loaded. NULL if not known. */
const char *running_build_id(const char *module);
const char *running_release(void);

#endif
