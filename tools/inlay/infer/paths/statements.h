/* SPDX-License-Identifier: GPL-2.0-only */
/* gcc marks where each statement begins, also one whose code it has merged with another's. */
#ifndef INLAY_INFER_PATHS_STATEMENTS_H
#define INLAY_INFER_PATHS_STATEMENTS_H

#include "infer/paths/walker.h"

/* How far to go back from a step. No search goes past a place where paths meet. */
enum statement_reach {
	REACH_STEP,
	REACH_BLOCK, /* to the last branch or call */
	REACH_BRANCH, /* past calls too, each of which counts as a statement */
	REACH_JUNCTION,
};

struct statements {
	size_t count;
	unsigned int lines[8];
};

/* The statements of @function that begin on the way to the step of @trail, the latest first. */
int statements_before(const struct path_trail *trail, const struct function *function,
		      enum statement_reach reach, struct statements *ret);
/* Those that begin from the step of @trail to the end of its block, the earliest first. */
int statements_after(const struct path_trail *trail, const struct function *function,
		     struct statements *ret);
/* Returns 1 if the step of @trail has a line of its own that is not a function's brace, or 0. */
int step_has_own_line(const struct path_trail *trail);

/* Whether @line is from @least to @most lines below @from. */
static inline bool lies_below(unsigned int line, unsigned int from, unsigned int least,
			      unsigned int most)
{
	return line >= from + least && line <= from + most;
}

#endif
