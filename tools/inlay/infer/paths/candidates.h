/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the instructions that are to blame into a list of source lines. */
#ifndef INLAY_INFER_PATHS_CANDIDATES_H
#define INLAY_INFER_PATHS_CANDIDATES_H

#include "infer/paths/frames.h"

/* Set the arena, which is for the frames, and zero the rest. */
struct candidates {
	struct arena *arena;
	struct candidate *items;
	size_t count, capacity;
	const struct function *unreliable_in; /* the line table may lack the true line there */
};

/* Each fills in the frames of @candidate. Of two candidates for one line, the cheaper is kept. */
int candidates_add(struct candidates *candidates, struct candidate candidate,
		   const struct path_trail *trail, const struct path_step *constant);
int candidates_add_decision(struct candidates *candidates, struct candidate candidate,
			    const struct decision *decision);

/* Gives @findings a copy in the arena, the likeliest first. */
int candidates_finish(struct candidates *candidates, struct findings *findings);
void candidates_clear(struct candidates *candidates);

#endif
