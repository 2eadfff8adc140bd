// SPDX-License-Identifier: GPL-2.0-only
/* Lists the module files in directories and build trees. */
#include "symbols/locate/module_index.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <string.h>

#include "util/compiler.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/io/file.h"

void module_index_clear(struct module_index *index)
{
	free(index->files);
}

static bool is_module_file(const char *name)
{
	static const char *const suffixes[] = { ".ko", ".ko.debug", ".ko.gz", ".ko.xz", ".ko.zst" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (strcmp(strchrnul(name, '.'), suffixes[i]) == 0)
			return true;
	}
	return false;
}

static const char *name_from_path(const char *path)
{
	const char *file = basename(path);
	char name[NAME_MAX + 1];

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(file, "."), file);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return intern(name);
}

int module_index_add(struct module_index *index, const char *path, const char *name)
{
	struct module_file file = { name ?: name_from_path(path), intern(path) };

	if (!file.name || !file.path ||
	    array_reserve(&index->files, &index->capacity, index->count + 1))
		return -ENOMEM;
	index->files[index->count++] = file;
	return 0;
}

static int order_by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

int module_index_add_tree(struct module_index *index, const char *directory, bool recursive)
{
	char *roots[] = { (char *)directory, NULL };
	/* Links to directories are not followed: /lib/modules/RELEASE/build is a whole source tree. */
	FTS *walk = fts_open(roots, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
			     order_by_name);
	int err = 0;

	if (!walk)
		return errno == ENOMEM ? -ENOMEM : 0;
	for (FTSENT *entry; !err && (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && entry->fts_level && !recursive)
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
			 is_module_file(entry->fts_name))
			err = module_index_add(index, entry->fts_path, NULL);
	}
	fts_close(walk);
	return err;
}

int module_index_add_build(struct module_index *index, const char *directory)
{
	char *list __cleanup(memory_release) = NULL;
	char path[PATH_MAX], *rest;
	int err = 0;

	snprintf(path, sizeof(path), "%s/modules.order", directory);
	if (file_read_all(path, &list) < 0)
		return 0;
	for (char *line = strtok_r(list, "\n", &rest); line && !err;
	     line = strtok_r(NULL, "\n", &rest)) {
		/* Lines end in .ko, and since Linux 6.2 in .o. */
		char *suffix = strrchr(line, '.');

		if (!suffix)
			continue;
		snprintf(path, sizeof(path), "%s/%.*s.ko", directory, (int)(suffix - line), line);
		err = module_index_add(index, path, NULL);
	}
	return err;
}
