/* SPDX-License-Identifier: GPL-2.0-only */
/* From an open session to a finished flat profile: of its trace, of its samples, or of both. */
#ifndef INLAY_SESSION_FLAT_PROFILE_H
#define INLAY_SESSION_FLAT_PROFILE_H

#include "analysis/profile/flat.h"
#include "session/session.h"

/* @profile must be zeroed. Where the samples give the times, the session becomes a sampled one. */
int flat_profile_read(struct session *session, const struct flat_config *config,
		      struct flat_profile *profile);

#endif
