/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorts the events that a text names into the counters of its samples. */
#ifndef INLAY_INPUT_STACKS_EVENT_TABLE_H
#define INLAY_INPUT_STACKS_EVENT_TABLE_H

#include <stddef.h>

#include "trace/sample.h"

/* A zeroed table is empty. */
struct event_table {
	struct printed_event *events; /* in the order they came */
	size_t count, capacity;
};

void event_table_clear(struct event_table *table);

/* Takes note of @spelling, which is interned. Returns 0 or -ENOMEM. */
int event_table_add(struct event_table *table, const char *spelling, bool period_is_ns);
/* Fills in the counters of @sampling. The one that comes closest to time is the first. */
void event_table_finish(struct event_table *table, struct sampling *sampling);
/* The counter of @spelling, or -1 if it has none. */
int event_table_find(const struct event_table *table, const char *spelling);

#endif
