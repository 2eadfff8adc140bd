/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay export: a timeline or a tree of stacks, in the format of another viewer. */
#ifndef INLAY_SESSION_VIEWS_EXPORT_H
#define INLAY_SESSION_VIEWS_EXPORT_H

#include "analysis/profile/tree.h"
#include "session/options.h"

enum export_format {
	EXPORT_UNSET = -1,
	EXPORT_PERFETTO,
	EXPORT_CALLGRIND,
	EXPORT_PPROF,
};

struct export_options {
	const char *output;
	enum export_format format;
	struct tree_config stacks;
};

int export_show(struct export_options *export, struct session_options *options);

#endif
