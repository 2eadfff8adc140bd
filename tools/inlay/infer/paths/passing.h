/* SPDX-License-Identifier: GPL-2.0-only */
/* What a call does to a state: arguments go in, and results and changed variables come out. */
#ifndef INLAY_INFER_PATHS_PASSING_H
#define INLAY_INFER_PATHS_PASSING_H

#include "infer/paths/walker.h"

/* Narrows the caller's registers to the recorded arguments. False if they cannot be those. */
bool passing_check_arguments(struct walker *caller, const struct cue *cue);
/* Whether the callee of @cue gets a pointer to variables that are still followed. */
bool passing_gives_stack(const struct walker *caller, const struct path_step *step,
			 const struct cue *cue);

/* The state in which @callee starts. @caller may be NULL. False after an error. */
bool passing_enter(struct path_search *search, const struct walker *caller,
		   const struct path_step *step, const struct activation *callee,
		   struct path_state *entry);
/* Takes over what @exit has. False if that is not the recorded result. @cue may be NULL. */
bool passing_return(struct walker *caller, const struct path_step *step, struct activation *callee,
		    const struct path_node *exit, const struct cue *cue);
/* The same for a callee that is not explored. @plan and @cue may be NULL. */
void passing_skip(struct walker *caller, const struct path_step *step, struct activation *plan,
		  const struct cue *cue);
/* The same where the trace does not count. The callee is taken to change as little as can be. */
void passing_guess(struct walker *caller, const struct path_step *step);

#endif
