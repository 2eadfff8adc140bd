/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the buffers of a watch, two for each CPU, in the order of time. Errors are reported here. */
#ifndef INLAY_CAPTURE_WATCH_MERGE_H
#define INLAY_CAPTURE_WATCH_MERGE_H

#include "capture/ftrace/ftrace.h"
#include "capture/watch/events.h"
#include "capture/watch/excerpts.h"

struct merge;

/* @excerpts may be NULL, and else gets the records. What is passed must outlive the result. */
int merge_open(const struct ftrace *ftrace, const struct page_format *format,
	       const struct watch_events *events, struct excerpts *excerpts, struct merge **ret);
void merge_close(struct merge *merge);
DEFINE_RELEASE(merge_release, struct merge *, merge_close)

/* Returns when a buffer is filling up, when @fd is readable, or after @timeout_ms. */
void merge_wait(struct merge *merge, int fd, int timeout_ms);
/* Starts a round, in which merge_next() gives the events up to @until_ns. */
int merge_begin(struct merge *merge, uint64_t until_ns);
/* Returns 1, 0 at the end of the round, or a negative errno. Time never goes back. */
int merge_next(struct merge *merge, struct watch_event *ret);
/* How many records the kernel has overwritten unread. */
uint64_t merge_count_lost(const struct merge *merge);

#endif
