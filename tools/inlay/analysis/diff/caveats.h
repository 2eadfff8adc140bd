/* SPDX-License-Identifier: GPL-2.0-only */
/* What makes two sides unfit to compare, or the result weaker than it looks. */
#ifndef INLAY_ANALYSIS_DIFF_CAVEATS_H
#define INLAY_ANALYSIS_DIFF_CAVEATS_H

#include "analysis/diff/result.h"

/* Refuses, or with --force warns. The comparison must be built. */
int caveats_check(struct result *result, const struct result_config *config);
/* For a judged result whose stacks were cut by depth=. */
int caveats_check_depth(struct result *result);

#endif
