/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures in the tooltip of a plain flame graph. viewer/details.js is its twin. */
#ifndef INLAY_OUTPUT_FLAME_DETAILS_H
#define INLAY_OUTPUT_FLAME_DETAILS_H

#include "analysis/profile/cache_levels.h"
#include "output/flame/palette.h"

/* The values of a node. Of the calls, only a node's own are used. */
enum {
	PLAIN_CALLS,
	PLAIN_METRICS, /* and so on, in the order of the tree */
};

struct flame_details {
	const struct tree *tree;
	const struct palette *palette;
	struct cache_paths caches;
	bool reverse;
};

/* Writes a newline before each line. @node is in @picture. */
void details_write(struct writer *out, const struct flame_details *details,
		   const struct flame_picture *picture, const struct flame_node *node);
/* Adds the members that the script needs to do the same. */
void details_write_data(struct json *json, const struct flame_details *details);

#endif
