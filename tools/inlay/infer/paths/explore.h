/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks all paths through one function. */
#ifndef INLAY_INFER_PATHS_EXPLORE_H
#define INLAY_INFER_PATHS_EXPLORE_H

#include "infer/paths/walker.h"

/* Explores @activation from @entry, until the work of the search comes to @limit. */
void explore(struct path_search *search, struct activation *activation,
	     const struct path_state *entry, uint64_t limit);

/* What comes of a fork's other way, if the trace does not count. */
enum other_way {
	WAY_SAME, /* the function ends with what is sought all the same */
	WAY_AVOIDS,
	WAY_LOOPS, /* it avoids that too, and the fork lies in a loop */
};

/* @location is where the function leaves what is sought. */
enum other_way explore_other_way(struct path_search *search, const struct activation *activation,
				 const struct path_edge *edge, int32_t location);

#endif
