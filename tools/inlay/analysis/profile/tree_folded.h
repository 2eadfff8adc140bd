/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a tree from folded text. */
#ifndef INLAY_ANALYSIS_PROFILE_TREE_FOLDED_H
#define INLAY_ANALYSIS_PROFILE_TREE_FOLDED_H

#include "analysis/profile/tree.h"
#include "input/source.h"

/*
 * Reads all of @source into a new, finished tree, whose one metric is samples. A frame of any
 * kind may have some. "_[k]", "_[j]" and "_[w]" become the modules "kernel", "jit" and "waker".
 * With @no_inline, "_[i]" and "_[u]" frames are left out, and their callers get their counts.
 */
int tree_read_folded(struct source *source, bool no_inline, struct tree **ret);

#endif
