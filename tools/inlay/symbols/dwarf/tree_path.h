/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the paths that a compiler saw into paths in the kernel tree, wherever it was built. */
#ifndef INLAY_SYMBOLS_DWARF_TREE_PATH_H
#define INLAY_SYMBOLS_DWARF_TREE_PATH_H

/* Of one compilation. Interned; each is empty or ends in a slash. */
struct tree_roots {
	const char *build; /* where the compiler ran */
	const char *source; /* where include/linux is; NULL if no file has shown it */
};

/* These return 0 or -ENOMEM. Show tree_roots_learn() every file of the compilation. */
int tree_roots_init(struct tree_roots *roots, const char *directory);
int tree_roots_learn(struct tree_roots *roots, const char *path);

/* Interned, or NULL if out of memory. A file outside both trees keeps its whole path. */
const char *tree_path(const struct tree_roots *roots, const char *path);

#endif
