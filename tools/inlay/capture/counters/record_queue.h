/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts the records of several rings in the order of time. A zeroed queue is empty. */
#ifndef INLAY_CAPTURE_COUNTERS_RECORD_QUEUE_H
#define INLAY_CAPTURE_COUNTERS_RECORD_QUEUE_H

#include "capture/counters/perf_records.h"
#include "util/io/writer.h"

struct record_queue {
	struct writer bytes; /* the caller adds whole records here */

	/* Private. */
	struct writer later;
	struct queued_record *order;
	size_t capacity;
};

/*
 * Hands over the records up to @until_ns, the earliest first, and keeps the others. Stops at, and
 * returns, the first result of @visit that is not 0.
 */
int record_queue_flush(struct record_queue *queue, uint64_t until_ns,
		       int (*visit)(const struct perf_event_header *record, void *context),
		       void *context);
void record_queue_clear(struct record_queue *queue);

#endif
