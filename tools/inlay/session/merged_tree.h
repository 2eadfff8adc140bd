/* SPDX-License-Identifier: GPL-2.0-only */
/* From an open session to the merged tree of its calls, in the order in which they ran. */
#ifndef INLAY_SESSION_MERGED_TREE_H
#define INLAY_SESSION_MERGED_TREE_H

#include "analysis/browse/call_log.h"
#include "analysis/profile/lines.h"
#include "session/session.h"

/*
 * As stacks_read(), but the tree starts at the functions of -G. A recording that has both gives the
 * calls of its trace and the times of its samples, and the session then becomes a sampled one.
 */
int merged_tree_read(struct session *session, const struct tree_config *config, struct tree **ret);

/* What else can be had from the same reading. Both stay zeroed if the input has nothing for them. */
struct tree_details {
	size_t max_frames; /* for the calls; set by the caller */
	struct call_log calls;
	struct line_profile lines;
};

/* The same with @details. Call sites are kept apart, and samples do not replace the trace's time. */
int merged_tree_read_details(struct session *session, const struct tree_config *config,
			     struct tree_details *details, struct tree **ret);
/* Usable as a guard. */
void tree_details_clear(struct tree_details *details);

#endif
