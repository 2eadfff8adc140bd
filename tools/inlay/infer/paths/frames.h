/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the steps that lead to a candidate into frames, as the source reads. */
#ifndef INLAY_INFER_PATHS_FRAMES_H
#define INLAY_INFER_PATHS_FRAMES_H

#include "infer/paths/walker.h"

/* A step, and through @outer the calls under which it ran. */
struct path_trail {
	const struct path_trail *outer;
	const struct activation *activation;
	const struct path_step *step; /* NULL if only the function is known */
	bool wants_statement; /* the line of the statement that began last, and not the step's own */
};

/* Where a step lies in the source. */
struct spot {
	const struct path_frame *frames; /* outermost first */
	/*
	 * So many of them end in the function that made the result. Those past @most are mere helpers,
	 * and those past @fewest may be.
	 */
	size_t fewest, most;
};

/* @constant is the step that has the result in its code. The frames lie in @arena. */
int spot_of(const struct path_trail *trail, const struct path_step *constant, struct arena *arena,
	    struct spot *ret);

#endif
