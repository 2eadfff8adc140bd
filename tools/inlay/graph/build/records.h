/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies of events, kept for a sink that prints them. */
#ifndef INLAY_GRAPH_BUILD_RECORDS_H
#define INLAY_GRAPH_BUILD_RECORDS_H

#include "graph/frame.h"
#include "util/containers/pool.h"

struct kept_record {
	struct record record;
	struct kept_record *next;
	uint64_t data[]; /* the arguments, then the text of the line */
};

/* Adds a copy of @event to the end of *@list. One without arguments or text is from @pool. */
int records_keep(struct pool *pool, struct kept_record **list, const struct event *event,
		 uint64_t serial);
void records_free(struct pool *pool, struct kept_record *list);

#endif
