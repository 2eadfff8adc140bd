/* SPDX-License-Identifier: GPL-2.0-only */
/* One pass over the samples of a session: each becomes frames, and goes to a sink. */
#ifndef INLAY_SESSION_SAMPLES_H
#define INLAY_SESSION_SAMPLES_H

#include "analysis/profile/tree.h"
#include "session/session.h"

/* For any session whose source has samples, also beside a trace. Sets its sample_stats. */
int samples_run(struct session *session, struct sample_sink *sink);
/* The same into a new tree, which is finished. Its metrics are those of tree_samples.h. */
int samples_read_tree(struct session *session, const struct tree_config *config, struct tree **ret);

#endif
