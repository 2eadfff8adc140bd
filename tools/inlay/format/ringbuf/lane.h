/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The records of one CPU in one stream, decoded from its sub-buffers. No length in them is trusted,
 * which is why libtraceevent's kbuffer is not used.
 */
#ifndef INLAY_FORMAT_RINGBUF_LANE_H
#define INLAY_FORMAT_RINGBUF_LANE_H

#include "format/part/part.h"
#include "format/ringbuf/record_format.h"
#include "format/ringbuf/subbuf.h"

enum lane_item {
	LANE_DRY, /* it has run out of pages, at least for now */
	LANE_RECORD,
	LANE_GAP, /* records are missing from here on */
	LANE_LOST, /* and up to here */
	LANE_FAILED, /* err says why; it is reported */
};

/* Whole pages, or a count and that many compressed chunks of them. */
struct extent {
	uint64_t offset, size;
	bool trimmed; /* the last page lacks the zeros at its end */
};

/* From per_cpu/cpuN/stats. */
struct cpu_stats {
	bool known;
	uint64_t kept; /* records that were read, or were there to be read */
	uint64_t overwritten; /* pages mark where */
	uint64_t dropped; /* nothing marks where */
};

struct recording;

struct lane {
	/* The current item. */
	enum lane_item item;
	uint32_t size;
	const uint8_t *record; /* valid until the next step */
	uint64_t time;
	uint64_t nr_lost; /* of a LANE_LOST; 0 if not known */
	int err;

	const uint8_t *at, *end; /* what is left of the page */
	uint64_t place; /* of the page, or of its compressed chunk, in the file */
	uint64_t nr_records, nr_marked_lost; /* so far */
	bool big_endian;

	enum part_stream stream;
	unsigned int cpu;
	struct cpu_stats stats;
	bool cut; /* its last pages may be missing */
	struct lane_pages *pages;
};

int lane_new(struct recording *recording, enum part_stream stream, unsigned int cpu,
	     struct lane **ret);
/* Accepts NULL. */
void lane_free(struct lane *lane);
DEFINE_RELEASE(lane_release, struct lane *, lane_free)

/* Queues pages. If the file ends inside them, the lane is cut. */
int lane_append(struct lane *lane, struct extent extent);
/* The first offset in the file that is still needed, or UINT64_MAX. */
uint64_t lane_needs_from(const struct lane *lane);
/* Makes it dry, with no pages and no history. */
void lane_reset(struct lane *lane);

/* Moves from any item to the next. */
void lane_step_slowly(struct lane *lane);

/*
 * Moves from a record to the next item. A record has at least COMMON_SIZE bytes. @big_endian is the
 * lane's, which the caller may know as a constant.
 */
static inline void lane_step(struct lane *lane, bool big_endian)
{
	const uint8_t *at = lane->at;
	size_t left = lane->end - at;

	if (likely(left >= 4)) {
		uint32_t header = load32(at, big_endian);
		uint32_t size = header_type_len(header, big_endian) * 4;

		if (likely(size >= COMMON_SIZE && size <= TYPE_LEN_MAX_DATA * 4 &&
			   size <= left - 4)) {
			lane->time += header_delta(header, big_endian);
			lane->record = at + 4;
			lane->size = size;
			lane->at = at + 4 + size;
			lane->nr_records++;
			return;
		}
	}
	lane_step_slowly(lane);
}

/* The current record makes no sense: reports it, and goes on as if the rest of the page was lost. */
void lane_skip_damage(struct lane *lane, const char *cause);

#endif
