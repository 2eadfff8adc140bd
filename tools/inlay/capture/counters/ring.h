/* SPDX-License-Identifier: GPL-2.0-only */
/* The buffer through which the kernel hands over one CPU's perf records. Nothing here reports. */
#ifndef INLAY_CAPTURE_COUNTERS_RING_H
#define INLAY_CAPTURE_COUNTERS_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/io/writer.h"

/* A zeroed ring is not mapped. */
struct perf_ring {
	int fd;
	struct perf_event_mmap_page *control;
	const char *data;
	size_t size; /* of the data: a power of two */
};

/*
 * Maps the ring of the event @fd, which remains the caller's. With @overwrite, the event must have
 * write_backward set, and the newest records replace the oldest. Returns 0 or a negative errno.
 */
int ring_map(struct perf_ring *ring, int fd, size_t size, bool overwrite);
void ring_unmap(struct perf_ring *ring);

/* Moves all records to the end of @out, the oldest first. */
void ring_drain(struct perf_ring *ring, struct writer *out);
/*
 * For a ring that overwrites: copies it to the end of @out, the newest record first. The last one
 * may be cut. Returns whether older records were overwritten.
 */
bool ring_copy_newest(struct perf_ring *ring, struct writer *out);

#endif
