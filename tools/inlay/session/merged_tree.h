/* SPDX-License-Identifier: GPL-2.0-only */
/* From an open session to the merged tree of its calls, in the order in which they ran. */
#ifndef INLAY_SESSION_MERGED_TREE_H
#define INLAY_SESSION_MERGED_TREE_H

#include "analysis/profile/tree.h"
#include "session/session.h"

/*
 * As stacks_read(), but the tree starts at the functions of -G. A recording that has both gives the
 * calls of its trace and the times of its samples, and the session then becomes a sampled one.
 */
int merged_tree_read(struct session *session, const struct tree_config *config, struct tree **ret);

#endif
