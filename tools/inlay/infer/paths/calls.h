/* SPDX-License-Identifier: GPL-2.0-only */
/* What a path does at a call: it matches the call with the trace, and goes on from each result. */
#ifndef INLAY_INFER_PATHS_CALLS_H
#define INLAY_INFER_PATHS_CALLS_H

#include "infer/paths/walker.h"

/* The work of one search, and how much of it callees may take that need not matter. */
#define MAX_WORK 500000
#define MAX_WORK_AHEAD (MAX_WORK / 2)
/* The rest is kept for a second try, without the callees. */
#define MAX_WORK_FOLLOWING (MAX_WORK / 4 * 3)

void calls_take(struct walker *walker, const struct path_step *step);

/* The run of the traced @call, not yet explored. NULL if its code is not at hand. */
struct activation *calls_prepare(struct path_search *search, const struct path_call *call);
/* Explores a copy of @plan, knowing nothing of its caller. NULL after an error. */
struct activation *calls_explore_alone(struct path_search *search, const struct activation *plan,
				       bool is_lenient);

#endif
