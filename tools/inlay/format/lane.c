// SPDX-License-Identifier: GPL-2.0-only
#include "format/lane.h"

#include "util/containers/array.h"

/* A read should fit the CPU's cache, and those of all lanes together in a few megabytes. */
#define MAX_READ_SIZE ((size_t)64 << 10)
#define MAX_READ_TOTAL ((size_t)4 << 20)
/* trace-cmd compresses ten pages at a time. */
#define MAX_CHUNK_SIZE (128U << 20)

struct lane_pages {
	struct recording *recording;
	struct page_extent *queue; /* those from "first" on are still to be read */
	size_t first, count, queue_capacity;
	bool counted; /* the first extent's count of compressed chunks was read */
	uint32_t chunks_left;

	uint8_t *buffer;
	size_t capacity, len, next; /* "next" is where the next page starts */
	uint64_t buffer_place;
	bool short_page; /* the file ends inside the current page */

	bool in_gap; /* LANE_GAP was given, and LANE_LOST not yet */
	bool finished;
};

int lane_new(struct recording *recording, enum part_stream stream, unsigned int cpu,
	     struct lane **ret)
{
	struct lane *lane __cleanup(lane_release) = calloc(1, sizeof(*lane));

	if (!lane)
		return -ENOMEM;
	lane->pages = calloc(1, sizeof(*lane->pages));
	if (!lane->pages)
		return -ENOMEM;
	lane->pages->recording = recording;
	lane->stream = stream;
	lane->cpu = cpu;
	*ret = take(lane);
	return 0;
}

void lane_free(struct lane *lane)
{
	if (lane && lane->pages) {
		free(lane->pages->queue);
		free(lane->pages->buffer);
		free(lane->pages);
	}
	free(lane);
}

int lane_get(struct recording *recording, enum part_stream stream, uint64_t cpu, uint64_t offset,
	     struct lane **ret)
{
	int err = recording_count_cpus(recording, cpu + 1, offset);

	*ret = map_get(&recording->lanes_by_cpu, stream, cpu);
	if (err || *ret)
		return err;
	if (array_reserve(&recording->lanes, &recording->lanes_capacity, recording->nr_lanes + 1) ||
	    lane_new(recording, stream, cpu, ret))
		return -ENOMEM;
	recording->lanes[recording->nr_lanes++] = *ret;
	return map_put(&recording->lanes_by_cpu, stream, cpu, *ret);
}

void lane_reset(struct lane *lane)
{
	struct lane_pages *pages = lane->pages;

	pages->recording->nr_queued -= pages->count - pages->first;
	free(pages->queue);
	free(pages->buffer);
	*pages = (struct lane_pages){ .recording = pages->recording };
	lane->item = LANE_DRY;
	lane->err = 0;
	lane->cursor = (struct subbuf_cursor){};
	lane->nr_records = lane->nr_marked_lost = 0;
}

int lane_append(struct lane *lane, struct page_extent extent)
{
	struct lane_pages *pages = lane->pages;

	if (pages->first > pages->count / 2) {
		pages->count -= pages->first;
		memmove(pages->queue, pages->queue + pages->first, pages->count * sizeof(extent));
		pages->first = 0;
	}
	if (array_reserve(&pages->queue, &pages->queue_capacity, pages->count + 1))
		return -ENOMEM;
	pages->queue[pages->count++] = extent;
	pages->recording->nr_queued++;
	return 0;
}

uint64_t lane_needs_from(const struct lane *lane)
{
	const struct lane_pages *pages = lane->pages;

	return pages->first < pages->count ? pages->queue[pages->first].offset : UINT64_MAX;
}

static void drop_extent(struct lane_pages *pages)
{
	pages->first++;
	pages->counted = false;
	pages->recording->nr_queued--;
}

/* Reads on in the first extent. Returns 0, -ENODATA at the end of the file, or a reported error. */
static int read_extent(struct lane_pages *pages, void *data, size_t len)
{
	struct page_extent *extent = &pages->queue[pages->first];
	int err = recording_read(pages->recording, data, len, extent->offset);

	if (err)
		return err;
	extent->offset += len;
	extent->size -= min(extent->size, (uint64_t)len);
	pages->recording->bytes_read += len;
	return 0;
}

static int read_plain(struct lane_pages *pages)
{
	const struct recording *recording = pages->recording;
	const struct page_extent *extent = &pages->queue[pages->first];
	size_t share = min(MAX_READ_SIZE, MAX_READ_TOTAL / (recording->nr_lanes + 1));
	size_t page_size = recording->layout.page_size;
	size_t len = max(share / page_size, (size_t)1) * page_size, padding;
	int err;

	if (extent->offset >= recording->size)
		return -ENODATA;
	len = min((uint64_t)len, extent->size);
	len = min((uint64_t)len, recording->size - extent->offset);
	padding = extent->trimmed && len == extent->size ? page_size - len % page_size : 0;
	if (array_reserve(&pages->buffer, &pages->capacity, len + padding))
		return -ENOMEM;
	err = read_extent(pages, pages->buffer, len);
	if (err)
		return err;
	memset(pages->buffer + len, 0, padding);
	pages->len = len + padding;
	if (!extent->size)
		drop_extent(pages);
	return 0;
}

/* Goes by the count of chunks, as trace-cmd does: some versions store a size that is too small. */
static int read_compressed(struct lane_pages *pages)
{
	struct recording *recording = pages->recording;
	bool big_endian = recording->layout.big_endian;
	void *packed __cleanup(memory_release) = NULL;
	uint32_t packed_size, size;
	uint8_t header[8];
	int err;

	if (!pages->counted) {
		err = read_extent(pages, header, 4);
		if (err)
			return err;
		pages->chunks_left = load32(header, big_endian);
		pages->counted = true;
	}
	if (!pages->chunks_left) {
		drop_extent(pages);
		return 0;
	}
	pages->chunks_left--;

	err = read_extent(pages, header, sizeof(header));
	if (err)
		return err;
	packed_size = load32(header, big_endian);
	size = load32(header + 4, big_endian);
	if (!packed_size || !size || packed_size > MAX_CHUNK_SIZE || size > MAX_CHUNK_SIZE)
		return -EBADMSG;
	if (packed_size > recording->size - pages->queue[pages->first].offset)
		return -ENODATA;
	packed = malloc(packed_size);
	if (!packed || array_reserve(&pages->buffer, &pages->capacity, size))
		return -ENOMEM;
	err = read_extent(pages, packed, packed_size);
	if (!err)
		err = decompress_buffer(recording->compression, packed, packed_size, pages->buffer,
					size);
	if (!err)
		pages->len = size;
	return err;
}

static bool set_item(struct lane *lane, enum lane_item item)
{
	lane->item = item;
	return true;
}

static bool fail(struct lane *lane, int err)
{
	lane->err = err;
	return set_item(lane, LANE_FAILED);
}

/* Like the functions below, returns whether the lane has its next item. */
static bool open_gap(struct lane *lane)
{
	if (lane->pages->in_gap)
		return false;
	lane->pages->in_gap = true;
	return set_item(lane, LANE_GAP);
}

static bool close_gap(struct lane *lane, uint64_t nr_lost)
{
	lane->pages->in_gap = false;
	lane->nr_lost = nr_lost;
	return set_item(lane, LANE_LOST);
}

static bool skip_damage(struct lane *lane, const char *cause)
{
	int err = recording_damaged(lane->pages->recording, lane->place, cause);

	lane->cursor.at = lane->cursor.end;
	return err ? fail(lane, err) : open_gap(lane);
}

/* What the stats count beyond the records that came. trace-cmd's are no proof in a whole file. */
static uint64_t missing_at_end(const struct lane *lane)
{
	if (!lane->cut && !lane->pages->recording->own)
		return 0;
	return lane->stats.kept - min(lane->stats.kept, lane->nr_records);
}

static bool run_dry(struct lane *lane)
{
	struct lane_pages *pages = lane->pages;
	uint64_t missing = missing_at_end(lane);

	if (!pages->recording->complete || pages->finished)
		return set_item(lane, LANE_DRY);
	if (!pages->in_gap && (missing || (lane->cut && !lane->stats.known))) {
		if (!missing)
			lane->cursor.time = max(lane->cursor.time, pages->recording->watermark);
		return open_gap(lane);
	}
	pages->finished = true;
	if (!pages->in_gap)
		return set_item(lane, LANE_DRY);
	lane->cursor.time = UINT64_MAX;
	return close_gap(lane, missing);
}

static bool refill(struct lane *lane)
{
	struct lane_pages *pages = lane->pages;
	int err;

	pages->len = pages->next = 0;
	if (pages->first == pages->count)
		return run_dry(lane);
	lane->place = pages->buffer_place = pages->queue[pages->first].offset;
	err = pages->recording->compression ? read_compressed(pages) : read_plain(pages);
	if (err != -ENODATA && err != -EBADMSG)
		return err && fail(lane, err);
	drop_extent(pages);
	lane->cut = true;
	return err == -EBADMSG && skip_damage(lane, "compressed data that does not unpack");
}

static bool enter_page(struct lane *lane)
{
	struct lane_pages *pages = lane->pages;
	const struct recording *recording = pages->recording;
	const struct subbuf_layout *layout = &recording->layout;
	const uint8_t *page = pages->buffer + pages->next;
	size_t size = min((size_t)recording->layout.page_size, pages->len - pages->next);
	uint64_t commit = 0, nr_lost = 0;
	size_t end;

	if (size >= layout->data_offset)
		commit = subbuf_commit(layout, page);
	/* The gap starts at the last record; the next step comes back to this page. */
	if (commit & COMMIT_MISSED_EVENTS && open_gap(lane))
		return true;

	lane->place = pages->buffer_place + (recording->compression ? 0 : pages->next);
	pages->next += size;
	pages->short_page = size < recording->layout.page_size;
	lane->cut |= pages->short_page;
	end = layout->data_offset + (commit & COMMIT_LENGTH);
	if (end > recording->layout.page_size)
		return skip_damage(lane, "a page that claims more data than it can hold");
	if (!commit)
		return false;

	lane->cursor = subbuf_open(layout, page);
	lane->cursor.end = page + min(end, size);
	if (!pages->in_gap)
		return false;
	if (commit & COMMIT_MISSED_STORED && end + layout->long_size <= size)
		nr_lost = load_uint(page + end, layout->long_size, layout->big_endian);
	lane->nr_marked_lost += nr_lost;
	return close_gap(lane, nr_lost);
}

static bool next_record(struct lane *lane)
{
	enum subbuf_step step = subbuf_next(&lane->cursor);

	if (step == SUBBUF_RECORD) {
		lane->nr_records++;
		return set_item(lane, LANE_RECORD);
	}
	if (step == SUBBUF_BROKEN && !lane->pages->short_page)
		return skip_damage(lane, "a record that does not fit its page");
	lane->cursor.at = lane->cursor.end;
	return false;
}

void lane_step(struct lane *lane)
{
	bool done = lane->item == LANE_FAILED;

	while (!done) {
		if (lane->cursor.at != lane->cursor.end)
			done = next_record(lane);
		else if (lane->pages->next < lane->pages->len)
			done = enter_page(lane);
		else
			done = refill(lane);
	}
}

void lane_skip_damage(struct lane *lane, const char *cause)
{
	lane->nr_records--;
	if (!skip_damage(lane, cause))
		lane_step(lane);
}
