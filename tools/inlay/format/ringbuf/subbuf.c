// SPDX-License-Identifier: GPL-2.0-only
#include "format/ringbuf/subbuf.h"

#include <string.h>

/* A full page ends in less than one record's worth of zeros. */
#define MAX_SLACK 128
#define TIME_EXTEND_SIZE 8

uint64_t subbuf_event_time(uint64_t time, uint32_t type_len, uint32_t delta, uint64_t word)
{
	uint64_t wide = word << TIME_DELTA_BITS | delta;
	uint64_t top = time >> TIME_STAMP_BITS << TIME_STAMP_BITS;

	if (type_len == TYPE_LEN_TIME_EXTEND)
		return time + wide;
	/* This goes for a discarded record too: the writer counts the next delta from it. */
	if (type_len != TYPE_LEN_TIME_STAMP)
		return time + delta;
	if (top && (top | wide) < time)
		top += 1ULL << TIME_STAMP_BITS;
	return top | wide;
}

size_t subbuf_trimmed_size(const void *page, size_t page_size)
{
	const uint8_t *bytes = page;
	size_t size = page_size;

	while (size >= 8 && !load64(bytes + size - 8, false))
		size -= 8;
	return size;
}

size_t subbuf_next_chunk(const void *pages, size_t len, size_t page_size, size_t *stored)
{
	for (size_t at = 0; at < len; at += page_size) {
		size_t size = subbuf_trimmed_size((const char *)pages + at, page_size);

		if (size + MAX_SLACK < page_size) {
			*stored = at + size;
			return at + page_size;
		}
	}
	*stored = len;
	return len;
}

static uint64_t load_commit(const struct subbuf_layout *layout, const uint8_t *page)
{
	return load_uint(page + COMMIT_OFFSET, layout->long_size, layout->big_endian);
}

bool subbuf_end_time(const struct subbuf_layout *layout, const uint8_t *page, uint64_t *ret)
{
	size_t at = layout->data_offset, end = at + (load_commit(layout, page) & COMMIT_LENGTH);
	uint64_t time = load64(page, layout->big_endian);

	if (end > layout->page_size)
		return false;
	while (end - at >= 8) {
		uint32_t header = load32(page + at, layout->big_endian);
		uint32_t word = load32(page + at + 4, layout->big_endian);
		uint32_t type_len = header_type_len(header, layout->big_endian);
		uint32_t delta = header_delta(header, layout->big_endian);
		uint64_t size = subbuf_event_size(type_len, word);

		/* Padding without a delta ends a page for every reader. */
		if (size > end - at || (type_len == TYPE_LEN_PADDING && !delta))
			return false;
		time = subbuf_event_time(time, type_len, delta, word);
		at += size;
	}
	if (at != end)
		return false;
	*ret = time;
	return true;
}

static void store_time_extend(uint8_t *at, uint64_t time, bool big_endian)
{
	uint32_t delta = time & (BIT(TIME_DELTA_BITS) - 1), type_len = TYPE_LEN_TIME_EXTEND;

	store_uint(at, big_endian ? type_len << TIME_DELTA_BITS | delta : delta << 5 | type_len, 4,
		   big_endian);
	store_uint(at + 4, time >> TIME_DELTA_BITS, 4, big_endian);
}

bool subbuf_append(const struct subbuf_layout *layout, uint8_t *page, uint64_t end_time,
		   const uint8_t *next)
{
	uint64_t commit = load_commit(layout, page), next_commit = load_commit(layout, next);
	/* 0 between two reads of one page of the kernel's. A step back in time is out of range. */
	uint64_t pause = load64(next, layout->big_endian) - end_time;
	size_t end = layout->data_offset + (commit & COMMIT_LENGTH);
	size_t extend = pause ? TIME_EXTEND_SIZE : 0, len = next_commit & COMMIT_LENGTH;
	size_t count_size = commit & COMMIT_MISSED_STORED ? layout->long_size : 0;

	if (next_commit & COMMIT_MISSED_EVENTS || pause >> TIME_STAMP_BITS ||
	    end + extend + len + count_size > layout->page_size)
		return false;
	memmove(page + end + extend + len, page + end, count_size);
	if (extend)
		store_time_extend(page + end, pause, layout->big_endian);
	memcpy(page + end + extend, next + layout->data_offset, len);
	store_uint(page + COMMIT_OFFSET, commit + extend + len, layout->long_size,
		   layout->big_endian);
	return true;
}
