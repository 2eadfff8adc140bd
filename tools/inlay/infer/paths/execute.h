/* SPDX-License-Identifier: GPL-2.0-only */
/* Applies one step to a state. */
#ifndef INLAY_INFER_PATHS_EXECUTE_H
#define INLAY_INFER_PATHS_EXECUTE_H

#include "infer/paths/state.h"

/* What the condition of the step looks at. */
struct cpu_flags execute_test(struct execution *run, struct path_state *state);
/* Narrows @state to where the step's condition is as @holds says. False if nothing is left. */
bool execute_assume(struct execution *run, struct path_state *state, bool holds);
/* Does the step's operations. @holds is what its condition came to, if it has one. */
void execute_step(struct execution *run, struct path_state *state, bool holds);

#endif
