/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the steps that lead to a candidate into frames, as the source reads. */
#ifndef INLAY_INFER_PATHS_FRAMES_H
#define INLAY_INFER_PATHS_FRAMES_H

#include "infer/paths/walker.h"

/* Where a step lies in the source. */
struct spot {
	const struct path_frame *frames; /* outermost first */
	/*
	 * So many of them end in the function that made the result. Those past @most are mere helpers,
	 * and those past @fewest may be.
	 */
	size_t fewest, most;
	bool prefers_caller; /* of those between the two, the outermost is the likeliest */
	const struct place *place; /* of the step; may be NULL */
};

/* @constant is the step that has the result in its code. The frames lie in @arena. */
int spot_of(const struct path_trail *trail, const struct path_step *constant, struct arena *arena,
	    struct spot *ret);

static inline const struct path_frame *spot_frame(const struct spot *spot)
{
	return &spot->frames[spot->most - 1];
}

#endif
