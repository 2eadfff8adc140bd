/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay profile: a flat table of calls and times. */
#ifndef INLAY_SESSION_VIEWS_PROFILE_H
#define INLAY_SESSION_VIEWS_PROFILE_H

#include "analysis/profile/flat.h"
#include "session/options.h"

struct profile_options {
	const char *output;
	struct flat_config flat;
	bool has_order; /* --sort was given */
	const char *annotate;
	bool json;
};

int profile_show(const struct profile_options *profile, struct session_options *options);

#endif
