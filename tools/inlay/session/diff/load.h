/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the runs of both sides of one benchmark, on equal terms. */
#ifndef INLAY_SESSION_DIFF_LOAD_H
#define INLAY_SESSION_DIFF_LOAD_H

#include "analysis/diff/result.h"
#include "analysis/profile/tree.h"
#include "session/options.h"

struct load_config {
	struct session_options options[NR_SIDES]; /* they differ in their debug info only */
	struct debuginfo *debuginfo[NR_SIDES];
	struct tree_config tree;
	const char *metric; /* of --metric, or NULL */
};

/*
 * Fills in the sides of @result, whose paths are set, and in @terms the metric and whether it is
 * sampled; or refuses the result. Returns 0 in either case, or -ENOMEM.
 */
int diff_load(struct result *result, const struct load_config *config,
	      struct comparison_config *terms);

#endif
