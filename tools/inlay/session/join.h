/* SPDX-License-Identifier: GPL-2.0-only */
/* When the calls of a recording's trace can be shown with the times of its samples. */
#ifndef INLAY_SESSION_JOIN_H
#define INLAY_SESSION_JOIN_H

#include "analysis/profile/tree.h"
#include "session/session.h"

/* Whether the source has both, and the options neither ask for one nor select what only one has. */
bool join_is_possible(const struct session *session, const struct tree_config *config);
/* After session_run(): why the calls and the samples are not of the same work, or NULL. */
const char *join_find_mismatch(const struct session *session);

#endif
