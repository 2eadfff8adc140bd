/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay fold: a tree of stacks, as folded text. */
#ifndef INLAY_SESSION_VIEWS_FOLD_H
#define INLAY_SESSION_VIEWS_FOLD_H

#include "analysis/profile/tree.h"
#include "session/options.h"

struct fold_options {
	const char *output;
	struct tree_config stacks;
};

int fold_show(struct fold_options *fold, struct session_options *options);

#endif
