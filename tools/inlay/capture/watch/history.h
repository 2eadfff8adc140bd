/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The latest intervals of all tasks, in a ring that overwrites itself. The tasks and stacks that
 * they point to are shared, and last for as long as anyone holds them.
 */
#ifndef INLAY_CAPTURE_WATCH_HISTORY_H
#define INLAY_CAPTURE_WATCH_HISTORY_H

#include "capture/counters/live_symbols.h"
#include "trace/spike.h"

struct history;

/* A zeroed list is empty. */
struct interval_list {
	struct interval *items;
	size_t count, capacity;
};

/* Returns 0 or -ENOMEM. */
int interval_list_add(struct interval_list *list, const struct interval *interval);

/* Takes @size bytes for the ring. Returns 0 or -ENOMEM. */
int history_new(uint64_t size, struct live_symbols *symbols, struct history **ret);
/* All else that holds its stacks must have dropped them. */
void history_free(struct history *history);
DEFINE_RELEASE(history_release, struct history *, history_free)

/* These two give the caller a hold on the result, which is NULL if out of memory. */
struct spike_task *history_new_task(int32_t pid);
const struct stack_ref *history_get_stack(struct history *history, const uint64_t *addrs,
					  unsigned int count, uint64_t time_ns);
/* Both accept NULL. */
void history_drop_task(const struct spike_task *task);
void history_drop_stack(struct history *history, const struct stack_ref *stack);

/* Intervals come in the order in which they end. */
void history_add(struct history *history, const struct interval *interval);
/* Adds those that overlap the two times to @list. They hold nothing. Returns 0 or -ENOMEM. */
int history_select(const struct history *history, uint64_t from_ns, uint64_t to_ns,
		   struct interval_list *list);

#endif
