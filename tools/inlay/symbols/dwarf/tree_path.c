// SPDX-License-Identifier: GPL-2.0-only
/* Finds the roots of the build tree and the source tree, and cuts them off a path. */
#include "symbols/dwarf/tree_path.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "util/containers/intern.h"

#define LANDMARK "include/linux/"

struct clean_path {
	char text[PATH_MAX];
	size_t len;
	size_t fixed; /* the leading "/" or "../", which ".." cannot remove */
};

static void add_component(struct clean_path *path, const char *name, size_t len)
{
	bool up = len == 2 && name[0] == '.' && name[1] == '.';

	if (!len || (len == 1 && name[0] == '.'))
		return;
	if (up && path->len > path->fixed) {
		do
			path->len--;
		while (path->len > path->fixed && path->text[path->len - 1] != '/');
		return;
	}
	if (len + 2 > sizeof(path->text) - path->len)
		return;
	memcpy(path->text + path->len, name, len);
	path->len += len;
	path->text[path->len++] = '/';
	if (up)
		path->fixed = path->len;
}

/* Leaves @name without "." and "..", and with a slash at its end. */
static void resolve(struct clean_path *path, const char *directory, const char *name)
{
	/* A relative directory comes from -fdebug-prefix-map, which maps the names as well. */
	const char *parts[] = { *name != '/' && *directory == '/' ? directory : "", name };

	path->text[0] = '/';
	path->len = path->fixed = *name == '/' || *directory == '/';
	for (size_t i = 0; i < 2; i++) {
		for (const char *at = parts[i]; *at; at += *at == '/') {
			size_t len = strcspn(at, "/");

			add_component(path, at, len);
			at += len;
		}
	}
	path->text[path->len] = '\0';
}

int tree_roots_init(struct tree_roots *roots, const char *directory)
{
	struct clean_path path;

	resolve(&path, "", directory);
	*roots = (struct tree_roots){ .build = intern(path.text) };
	return roots->build ? 0 : -ENOMEM;
}

int tree_roots_learn(struct tree_roots *roots, const char *path)
{
	struct clean_path full;
	const char *landmark;
	size_t len;

	if (!strstr(path, LANDMARK))
		return 0;
	resolve(&full, roots->build, path);
	landmark = strstr(full.text, LANDMARK);
	if (!landmark || (landmark > full.text && landmark[-1] != '/'))
		return 0;
	/* The shortest, as a driver may have an include/linux of its own. */
	len = landmark - full.text;
	if (roots->source && intern_len(roots->source) <= len)
		return 0;
	roots->source = intern_bytes(full.text, len);
	return roots->source ? 0 : -ENOMEM;
}

/* The length of the directories that both start with. */
static size_t shared_length(const char *root, const char *path)
{
	size_t shared = 0;

	for (size_t i = 0; root[i] && root[i] == path[i]; i++) {
		if (root[i] == '/')
			shared = i + 1;
	}
	return shared;
}

const char *tree_path(const struct tree_roots *roots, const char *path)
{
	struct clean_path full;
	size_t skip;

	resolve(&full, roots->build, path);
	if (full.len)
		full.text[--full.len] = '\0';

	/* Assembly shows no source root, but a build directory mostly lies in the source tree. */
	skip = shared_length(roots->build, full.text);
	if (skip < strlen(roots->build) && (roots->source || skip == 1))
		skip = 0;
	if (roots->source && strlen(roots->source) > skip &&
	    shared_length(roots->source, full.text) == strlen(roots->source))
		skip = strlen(roots->source);
	return intern(full.text + skip);
}
