/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread for each CPU that moves its pages into the spool. Errors are reported here. */
#ifndef INLAY_CAPTURE_RECORDER_READERS_H
#define INLAY_CAPTURE_RECORDER_READERS_H

#include "capture/recorder/pages.h"
#include "capture/recorder/spool.h"
#include "capture/ftrace/ftrace.h"

/* How long a record may wait in a buffer that is far from full. */
#define READER_PERIOD_MS 100

struct readers;

/* Records before *@start_time are dropped. What is passed must outlive the readers. */
int readers_start(const struct ftrace *ftrace, const struct page_format *format,
		  struct spool *spool, const _Atomic uint64_t *start_time, struct readers **ret);
/* Stops the threads and closes the buffers. Accepts NULL. */
void readers_free(struct readers *readers);

/* The first failure of a thread, or 0. */
int readers_error(const struct readers *readers);
/* Every record before this time is in the spool, unless that is closed. */
uint64_t readers_watermark(const struct readers *readers);
/* With tracing off: empties the buffers, writes their statistics, and counts the losses. */
int readers_finish(struct readers *readers, struct capture_result *result);

#endif
