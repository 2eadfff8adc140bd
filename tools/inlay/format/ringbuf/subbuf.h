/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The layout of the kernel's sub-buffers, or pages: walks their events, and edits them. No length in
 * a page is trusted, which is why libtraceevent's kbuffer is not used.
 */
#ifndef INLAY_FORMAT_RINGBUF_SUBBUF_H
#define INLAY_FORMAT_RINGBUF_SUBBUF_H

#include "format/bytes.h"

/* A page starts with its time, and then the length of its data as a kernel long, with flags. */
#define COMMIT_OFFSET 8
#define COMMIT_MISSED_EVENTS BIT(31)
#define COMMIT_MISSED_STORED BIT(30) /* their number follows the data */
#define COMMIT_LENGTH (BIT(30) - 1)

/* An event starts with 32 bits: its type or length, and the time since the event before. */
#define TYPE_LEN_MAX_DATA 28
#define TYPE_LEN_PADDING 29
#define TYPE_LEN_TIME_EXTEND 30
#define TYPE_LEN_TIME_STAMP 31
#define TIME_DELTA_BITS 27
#define TIME_STAMP_BITS 59

/* Every record starts with these; readers of all kernels since 2.6.30 rely on it. */
#define COMMON_FLAGS_OFFSET 2
#define COMMON_PREEMPT_OFFSET 3
#define COMMON_PID_OFFSET 4
#define COMMON_SIZE 8

/* The largest is 128 pages of 64 KiB. */
#define MIN_SUBBUF_SIZE 256U
#define MAX_SUBBUF_SIZE (8U << 20)

struct subbuf_layout {
	uint32_t page_size;
	uint32_t long_size; /* the kernel's, and that of the commit field */
	uint32_t data_offset;
	bool big_endian;
};

struct subbuf_cursor {
	const uint8_t *record; /* the current one, of at least COMMON_SIZE bytes */
	uint32_t size;
	bool big_endian;
	uint64_t time; /* of the last event that it passed; at first, of the page */
	const uint8_t *at, *end; /* what is left of the page */
};

enum subbuf_step {
	SUBBUF_RECORD,
	SUBBUF_END,
	SUBBUF_PADDED, /* padding fills the rest of the page */
	SUBBUF_BROKEN, /* the next event does not fit the page */
};

static inline uint32_t header_type_len(uint32_t header, bool big_endian)
{
	return big_endian ? header >> TIME_DELTA_BITS : header & 31;
}

static inline uint32_t header_delta(uint32_t header, bool big_endian)
{
	return big_endian ? header & (BIT(TIME_DELTA_BITS) - 1) : header >> 5;
}

/* The commit field: the length of the data, and the COMMIT_MISSED flags. */
uint64_t subbuf_commit(const struct subbuf_layout *layout, const void *page);
/* A cursor before the first record. */
struct subbuf_cursor subbuf_open(const struct subbuf_layout *layout, const void *page);
enum subbuf_step subbuf_next(struct subbuf_cursor *cursor);

/* A shortcut for nearly all events: takes the next one if it is a record of a usual size. */
static inline bool subbuf_next_short(struct subbuf_cursor *cursor)
{
	size_t left = cursor->end - cursor->at;
	uint32_t header = left >= 4 ? load32(cursor->at, cursor->big_endian) : 0;
	uint32_t size = header_type_len(header, cursor->big_endian) * 4;

	if (unlikely(size < COMMON_SIZE || size > TYPE_LEN_MAX_DATA * 4 || 4 + size > left))
		return false;
	cursor->time += header_delta(header, cursor->big_endian);
	cursor->record = cursor->at + 4;
	cursor->size = size;
	cursor->at += 4 + size;
	return true;
}

/*
 * Adds a record at @time to @page, which is zeroed or ends at @end_time. @size is a multiple of 4,
 * and at most TYPE_LEN_MAX_DATA times that. False, with no change, if it does not fit.
 */
bool subbuf_add_record(const struct subbuf_layout *layout, uint8_t *page, uint64_t end_time,
		       uint64_t time, const void *record, uint32_t size);
/* Empties @page, and marks it as coming after a gap in which no record was lost. */
void subbuf_make_gap(const struct subbuf_layout *layout, void *page);
/*
 * Removes the records before @time from @page, unless it marks a loss, and adds their number to
 * *@nr_removed. Returns whether there is anything left.
 */
bool subbuf_drop_before(const struct subbuf_layout *layout, void *page, uint64_t time,
			uint64_t *nr_removed);

/*
 * The kernel pads each read with zeros, however few records it has. A .part leaves the zeros out.
 * A trace.dat cannot, and has the records of such pages joined. The functions below serve these two.
 */

/* The size of @page without the zeros at its end. */
size_t subbuf_trimmed_size(const void *page, size_t page_size);
/*
 * Of @len bytes of whole pages, returns how many make up one chunk: all up to the end of the first
 * page that is worth trimming. *@stored is what is left of them then.
 */
size_t subbuf_next_chunk(const void *pages, size_t len, size_t page_size, size_t *stored);
/*
 * Sets *@ret to the time of the last event of @page. False if its data does not end with a whole
 * event, so that no more can follow.
 */
bool subbuf_end_time(const struct subbuf_layout *layout, const uint8_t *page, uint64_t *ret);
/*
 * Adds the events of @next, with their times, to @page, which ends at @end_time. Both must have an
 * end time. False, with no change, if they do not fit or @next marks a loss, as only a page can.
 */
bool subbuf_append(const struct subbuf_layout *layout, uint8_t *page, uint64_t end_time,
		   const uint8_t *next);

#endif
