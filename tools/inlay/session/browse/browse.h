/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay browse: reads the inputs to their end, and then starts the browser. */
#ifndef INLAY_SESSION_BROWSE_BROWSE_H
#define INLAY_SESSION_BROWSE_BROWSE_H

#include "session/diff/diff.h"

struct browse_options {
	struct diff_options *diff; /* its stacks hold for one input too */
	uint64_t max_frames;
	bool ascii;
};

/* Does not return if a signal ends the browser. */
int browse_show(const struct browse_options *browse, struct session_options *options);

#endif
