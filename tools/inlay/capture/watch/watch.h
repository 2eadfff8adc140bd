/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A thread that stands in for the readers in "inlay catch". It keeps what the machine has done
 * lately in memory, and writes to the spool only when a call is slow. Errors are reported here.
 */
#ifndef INLAY_CAPTURE_WATCH_WATCH_H
#define INLAY_CAPTURE_WATCH_WATCH_H

#include "capture/ftrace/ftrace.h"
#include "capture/recorder/pages.h"
#include "capture/recorder/spool.h"

struct watch;

/*
 * Sets up the scheduler's events, through the journal of @ftrace. In a dry run, that is all that
 * may be asked of it. @ftrace must outlive the result.
 */
int watch_new(struct ftrace *ftrace, struct watch **ret);
/* Stops the thread and closes the buffers. Accepts NULL. */
void watch_free(struct watch *watch);

/* Calls before *@start_time are left out. What is passed must outlive the watch. */
int watch_start(struct watch *watch, const struct page_format *format, struct spool *spool,
		const _Atomic uint64_t *start_time);
/* The thread's failure, or 0. */
int watch_error(const struct watch *watch);
/* Whether it has caught as many spikes as were asked for. */
bool watch_has_enough(const struct watch *watch);
/* While tracing is still on: deals with the last events and the open calls, and writes the totals. */
int watch_finish(struct watch *watch);

#endif
