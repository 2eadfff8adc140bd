/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sub-buffers as wholes. The kernel pads each read with zeros, however few records it has: a .part
 * leaves the zeros out, and a trace.dat, which cannot, has the records of such pages joined.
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

static inline uint32_t header_type_len(uint32_t header, bool big_endian)
{
	return big_endian ? header >> TIME_DELTA_BITS : header & 31;
}

static inline uint32_t header_delta(uint32_t header, bool big_endian)
{
	return big_endian ? header & (BIT(TIME_DELTA_BITS) - 1) : header >> 5;
}

/* Of a whole event. @word is the 32 bits after its header. */
static inline uint64_t subbuf_event_size(uint32_t type_len, uint64_t word)
{
	if (!type_len || type_len == TYPE_LEN_PADDING)
		return 4 + word;
	return type_len > TYPE_LEN_MAX_DATA ? 8 : 4 + type_len * 4;
}

/* The time of an event that follows one at @time. */
uint64_t subbuf_event_time(uint64_t time, uint32_t type_len, uint32_t delta, uint64_t word);

/* The size of @page without the zeros at its end. */
size_t subbuf_trimmed_size(const void *page, size_t page_size);
/*
 * Of @len bytes of whole pages, returns how many make up one chunk: all up to the end of the first
 * page that is worth trimming. *@stored is what is left of them then.
 */
size_t subbuf_next_chunk(const void *pages, size_t len, size_t page_size, size_t *stored);

struct subbuf_layout {
	size_t page_size, long_size, data_offset;
	bool big_endian;
};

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
