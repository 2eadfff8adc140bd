/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the lines that can have made a call's result. It follows the paths through the machine code
 * that make exactly the traced calls, agree with the recorded values, and end with that result.
 */
#ifndef INLAY_INFER_PATHS_PATHS_H
#define INLAY_INFER_PATHS_PATHS_H

#include "infer/paths/findings.h"
#include "util/containers/arena.h"

/* Keeps the code that was decoded, for the next search. */
struct path_finder;

/* NULL if out of memory. */
struct path_finder *path_finder_new(struct symbols *symbols);
/* Accepts NULL. */
void path_finder_free(struct path_finder *finder);

/* @call is known to have returned @result, an error or 0. The findings lie in @arena. */
int path_finder_search(struct path_finder *finder, const struct path_call *call, int64_t result,
		       struct arena *arena, struct findings *ret);

#endif
