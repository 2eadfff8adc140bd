/* SPDX-License-Identifier: GPL-2.0-only */
/* From an open session to its samples by source line. */
#ifndef INLAY_SESSION_LINES_H
#define INLAY_SESSION_LINES_H

#include "analysis/profile/lines.h"
#include "session/session.h"

/* For a session with samples and NEEDS_SOURCES. Of @config, only the weight counts. */
int lines_read(struct session *session, const struct tree_config *config,
	       struct line_profile *profile);

#endif
