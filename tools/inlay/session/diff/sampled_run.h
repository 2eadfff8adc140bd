/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads one run of a side that is compared by its samples. */
#ifndef INLAY_SESSION_DIFF_SAMPLED_RUN_H
#define INLAY_SESSION_DIFF_SAMPLED_RUN_H

#include "analysis/diff/series.h"
#include "analysis/profile/tree.h"
#include "session/session.h"

/*
 * Fills in the stacks of @run from its samples, and its calls from the trace beside them, if there
 * is one. *@metric is what the stacks count. Reports its errors.
 */
int sampled_run_read(struct session *session, const struct tree_config *config,
		     struct series *series, struct diff_run *run, struct metric *metric);

#endif
