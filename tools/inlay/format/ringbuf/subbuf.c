// SPDX-License-Identifier: GPL-2.0-only
#include "format/ringbuf/subbuf.h"

#include <string.h>

/* A full page ends in less than one record's worth of zeros. */
#define MAX_SLACK 128
#define TIME_EXTEND_SIZE 8

uint64_t subbuf_commit(const struct subbuf_layout *layout, const void *page)
{
	return load_uint(page + COMMIT_OFFSET, layout->long_size, layout->big_endian);
}

static void set_commit(const struct subbuf_layout *layout, uint8_t *page, uint64_t commit)
{
	store_uint(page + COMMIT_OFFSET, commit, layout->long_size, layout->big_endian);
}

struct subbuf_cursor subbuf_open(const struct subbuf_layout *layout, const void *page)
{
	uint64_t end = layout->data_offset + (subbuf_commit(layout, page) & COMMIT_LENGTH);

	return (struct subbuf_cursor){
		.big_endian = layout->big_endian,
		.time = load64(page, layout->big_endian),
		.at = page + layout->data_offset,
		.end = page + min(end, layout->page_size),
	};
}

/* The time of an event that follows one at @time. @word is the 32 bits after its header. */
static uint64_t event_time(uint64_t time, uint32_t type_len, uint32_t delta, uint64_t word)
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

enum subbuf_step subbuf_next(struct subbuf_cursor *cursor)
{
	while (cursor->at != cursor->end) {
		size_t left = cursor->end - cursor->at;
		uint32_t header = left >= 4 ? load32(cursor->at, cursor->big_endian) : 0;
		uint32_t type_len = header_type_len(header, cursor->big_endian);
		uint32_t delta = header_delta(header, cursor->big_endian);
		uint64_t word, size, header_size = type_len ? 4 : 8;
		bool is_record = type_len <= TYPE_LEN_MAX_DATA;

		if (type_len == TYPE_LEN_PADDING && !delta) {
			cursor->at = cursor->end;
			return SUBBUF_PADDED;
		}
		if (left < 8)
			return SUBBUF_BROKEN;
		word = load32(cursor->at + 4, cursor->big_endian);
		if (!type_len || type_len == TYPE_LEN_PADDING)
			size = 4 + word;
		else
			size = is_record ? 4 + type_len * 4 : TIME_EXTEND_SIZE;
		if (size > left || (is_record && size < header_size + COMMON_SIZE))
			return SUBBUF_BROKEN;

		cursor->time = event_time(cursor->time, type_len, delta, word);
		cursor->record = cursor->at + header_size;
		cursor->size = size - header_size;
		cursor->at += size;
		if (is_record)
			return SUBBUF_RECORD;
	}
	return SUBBUF_END;
}

void subbuf_make_gap(const struct subbuf_layout *layout, void *page)
{
	memset(page + COMMIT_OFFSET, 0, layout->page_size - COMMIT_OFFSET);
	set_commit(layout, page, COMMIT_MISSED_EVENTS | COMMIT_MISSED_STORED);
}

bool subbuf_drop_before(const struct subbuf_layout *layout, void *page, uint64_t time,
			uint64_t *nr_removed)
{
	struct subbuf_cursor cursor = subbuf_open(layout, page), kept = cursor;
	uint8_t *data = page + layout->data_offset;
	size_t len;

	if (cursor.time >= time || subbuf_commit(layout, page) & COMMIT_MISSED_EVENTS)
		return true;
	for (;; ++*nr_removed) {
		if (subbuf_next(&cursor) != SUBBUF_RECORD)
			return false;
		if (cursor.time >= time)
			break;
		kept = cursor;
	}

	/* Each record's time counts from the one before, and the first one's from the page's. */
	len = kept.end - kept.at;
	memmove(data, kept.at, len);
	memset(data + len, 0, kept.at - data);
	store_uint(page, kept.time, sizeof(kept.time), layout->big_endian);
	set_commit(layout, page, len);
	return true;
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

bool subbuf_end_time(const struct subbuf_layout *layout, const uint8_t *page, uint64_t *ret)
{
	struct subbuf_cursor cursor = subbuf_open(layout, page);
	enum subbuf_step step;

	if (layout->data_offset + (subbuf_commit(layout, page) & COMMIT_LENGTH) > layout->page_size)
		return false;
	do
		step = subbuf_next(&cursor);
	while (step == SUBBUF_RECORD);
	*ret = cursor.time;
	return step == SUBBUF_END;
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
	uint64_t commit = subbuf_commit(layout, page), next_commit = subbuf_commit(layout, next);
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
	set_commit(layout, page, commit + extend + len);
	return true;
}

bool subbuf_add_record(const struct subbuf_layout *layout, uint8_t *page, uint64_t end_time,
		       uint64_t time, const void *record, uint32_t size)
{
	uint64_t len = subbuf_commit(layout, page), pause = len ? time - end_time : 0;
	size_t extend = pause >> TIME_DELTA_BITS ? TIME_EXTEND_SIZE : 0;
	uint32_t delta = extend ? 0 : pause, type_len = size / 4;
	uint8_t *at = page + layout->data_offset + len;

	if (layout->data_offset + len + extend + 4 + size > layout->page_size)
		return false;
	if (!len)
		store_uint(page, time, sizeof(time), layout->big_endian);
	if (extend)
		store_time_extend(at, pause, layout->big_endian);
	store_uint(at + extend,
		   layout->big_endian ? type_len << TIME_DELTA_BITS | delta : delta << 5 | type_len,
		   4, layout->big_endian);
	memcpy(at + extend + 4, record, size);
	set_commit(layout, page, len + extend + 4 + size);
	return true;
}
