/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies of a text's events that wait for later ones. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_BACKLOG_H
#define INLAY_GRAPH_BUILD_BACKLOG_H

#include <stddef.h>

#include "trace/event.h"

/* Zeroed, it is empty. */
struct backlog {
	struct event *events; /* count of them wait, from first on */
	size_t first, count, capacity;
	size_t size; /* in bytes, with their lines */
};

int backlog_append(struct backlog *backlog, const struct event *events, size_t count);
/* Drops the oldest @count events. */
void backlog_drop(struct backlog *backlog, size_t count);
void backlog_clear(struct backlog *backlog);

#endif
