/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay flame: a tree of stacks, as a flame graph. */
#ifndef INLAY_SESSION_VIEWS_FLAME_H
#define INLAY_SESSION_VIEWS_FLAME_H

#include "output/flame/flame.h"
#include "session/options.h"

struct flame_options {
	const char *output;
	struct tree_config stacks;
	struct flame_config picture;
};

int flame_show(const struct flame_options *flame, struct session_options *options);

#endif
