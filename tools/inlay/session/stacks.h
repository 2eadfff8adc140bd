/* SPDX-License-Identifier: GPL-2.0-only */
/* From an open session to a finished tree of stacks. */
#ifndef INLAY_SESSION_STACKS_H
#define INLAY_SESSION_STACKS_H

#include "analysis/profile/tree.h"
#include "session/session.h"

/* The enum session_needs that follow from @config. */
static inline unsigned int stacks_needs(const struct tree_config *config)
{
	return NEEDS_SAMPLES | (config->weight == WEIGHT_TIME ? NEEDS_TIMES : 0);
}

/*
 * Runs @session, which must have a source, or with NEEDS_FOLDED reads its folded text. The result is
 * finished and clamped. Its weight may differ from @config's: calls for a trace without durations,
 * which gets a warning, and samples for folded text, whose stacks get no root. A sampled session
 * gives the tree of its samples.
 */
int stacks_read(struct session *session, const struct tree_config *config, struct tree **ret);
/* The same for a trace, into the caller's empty @tree. */
int stacks_fill(struct session *session, struct tree *tree);
/* The same by way of @sink, which passes every frame on to that of @tree. */
int stacks_fill_through(struct session *session, struct tree *tree, struct sink *sink);

#endif
