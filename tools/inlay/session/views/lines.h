/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay profile --by=line and --annotate: samples by source line. */
#ifndef INLAY_SESSION_VIEWS_LINES_H
#define INLAY_SESSION_VIEWS_LINES_H

#include "analysis/profile/lines.h"
#include "session/options.h"

struct lines_options {
	const char *output;
	struct tree_config stacks;
	enum line_order order;
	const char *annotate; /* a pattern; NULL to rank all lines */
	bool json;
};

int lines_show(const struct lines_options *lines, struct session_options *options);

#endif
