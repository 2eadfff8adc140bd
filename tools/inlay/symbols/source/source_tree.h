/* SPDX-License-Identifier: GPL-2.0-only */
/* The source files that debug info names, as they are on this machine. */
#ifndef INLAY_SYMBOLS_SOURCE_SOURCE_TREE_H
#define INLAY_SYMBOLS_SOURCE_SOURCE_TREE_H

#include "symbols/source/source_file.h"
#include "symbols/symbols.h"

struct source_tree;

/*
 * Looks in @dirs, which come from --source. If there are none, looks where the kernel was built and
 * in other usual places. @symbols may be NULL; both must outlive the result. Reports a bad @dirs.
 */
int source_tree_new(const struct strlist *dirs, struct symbols *symbols, struct source_tree **ret);
/* Accepts NULL. */
void source_tree_free(struct source_tree *tree);
DEFINE_RELEASE(source_tree_release, struct source_tree *, source_tree_free)

/*
 * The file @name, from a struct position or a struct function. It is read once, and lasts as long
 * as @tree. @function, which may be NULL, is the one to be shown: a file that does not have it in
 * its place differs. Says nothing, and fails only with -ENOMEM.
 */
int source_tree_get(struct source_tree *tree, const char *name, const struct function *function,
		    const struct source_file **ret);
/* Tells the user, once for each file, if it is missing or differs. */
void source_tree_warn(struct source_tree *tree, const struct source_file *file);

#endif
