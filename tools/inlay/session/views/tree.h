/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay tree: all calls merged into one tree, cut to a page. */
#ifndef INLAY_SESSION_VIEWS_TREE_H
#define INLAY_SESSION_VIEWS_TREE_H

#include "analysis/profile/tree.h"
#include "session/options.h"

struct tree_options {
	const char *output;
	struct tree_config stacks;
	const char *callers_of; /* a pattern, for the inverted tree; or NULL */
	uint64_t max_lines;
	bool all, srcline, json, ascii;
};

int tree_show(struct tree_options *tree, struct session_options *options);

#endif
