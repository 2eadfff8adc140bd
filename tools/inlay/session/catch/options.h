/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asked of inlay catch. */
#ifndef INLAY_SESSION_CATCH_OPTIONS_H
#define INLAY_SESSION_CATCH_OPTIONS_H

#include "capture/watch/config.h"
#include "session/options.h"

struct catch_options {
	struct session_options common;
	struct slow_limit above; /* for a file, a duration or nothing */
	uint64_t count; /* 0 for no limit */
	bool json;
	const char *output; /* or NULL */
	const char *exec; /* or NULL */
};

#endif
