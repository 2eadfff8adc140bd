/* SPDX-License-Identifier: GPL-2.0-only */
/* Lays the samples of one run over the tree of calls of another run of the same work. */
#ifndef INLAY_ANALYSIS_TREE_OVERLAY_H
#define INLAY_ANALYSIS_TREE_OVERLAY_H

#include "analysis/profile/tree.h"

/*
 * The result has the nodes of @calls in their order, and after them those that only @samples has.
 * Its metrics are the calls, and then all of @samples, whose totals stay the same. It is finished.
 * With @keep_time, the time of @calls is one more. The data of each node of @calls becomes its copy.
 */
int tree_overlay(struct tree *calls, const struct tree *samples, bool keep_time, struct tree **ret);

#endif
