/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the steps of a comparison, from two series of runs to the verdict. */
#ifndef INLAY_ANALYSIS_DIFF_VERDICT_H
#define INLAY_ANALYSIS_DIFF_VERDICT_H

#include "analysis/diff/result.h"

/* Compares the sides, or refuses to. Returns 0 in either case, or -ENOMEM. */
int verdict_reach(struct result *result, const struct result_config *config);

#endif
