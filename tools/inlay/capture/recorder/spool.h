/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets pages into a .part stream for as long as --max-size and the disk allow. For any thread. */
#ifndef INLAY_CAPTURE_RECORDER_SPOOL_H
#define INLAY_CAPTURE_RECORDER_SPOOL_H

#include <stdatomic.h>

#include "format/part/chunks.h"

struct spool {
	struct part_writer *part;
	int fd;
	const char *name;
	_Atomic int64_t room; /* for more pages */
	atomic_bool at_max_size, disk_full;
};

/* One CPU's pages of one stream. For one thread. */
struct spool_lane {
	enum part_stream stream;
	unsigned int cpu;
	size_t paid; /* what is left of its last page, all of which counts towards the limit */
};

/* Call it once the metadata is written. A @max_size of 0 is no limit. */
void spool_set_limit(struct spool *spool, uint64_t max_size);
/* What does not fit is dropped, as is all after it. Reports other errors. */
int spool_pages(struct spool *spool, struct spool_lane *lane, const void *pages, size_t len);
/* The same for a block of samples, or a spike. */
int spool_side_chunk(struct spool *spool, enum chunk_type type, const void *block, size_t len);
/* Reports @err, the result of a write to the stream, if it is one. Returns it. */
int spool_report(const struct spool *spool, int err);
/* The same once tracing has begun, when a full disk only ends it. */
int spool_check(struct spool *spool, int err);

static inline bool spool_is_closed(const struct spool *spool)
{
	return spool->at_max_size || spool->disk_full;
}

#endif
