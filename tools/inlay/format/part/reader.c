// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/reader.h"

#include <fcntl.h>

#include "format/lane.h"
#include "format/part/chunks.h"
#include "util/log.h"

/* Enough to see each CPU's next page in advance, and too few for memory to follow the file. */
#define MAX_QUEUED 2048
#define DISCARD_STEP ((uint64_t)4 << 20)

struct part_reader {
	struct part_feed feed; /* zero for a file */
	bool growing;
	uint64_t next; /* the offset of the next chunk */
	uint64_t end; /* of the chunks that can be used */
	uint64_t discarded;
	bool started, ended;
	bool may_trim; /* since version 2 */
};

enum pass {
	PASS_METADATA = BIT(0),
	PASS_PAGES = BIT(1),
};

static int take_pages(struct recording *recording, const struct chunk_header *header,
		      uint64_t offset, enum pass pass)
{
	const struct part_reader *reader = recording->container;
	struct lane *lane;
	bool trimmed;
	int err;

	if (header->stream >= NR_STREAMS || !header->size)
		return 0;
	if (!recording->layout.page_size)
		return recording_invalid(recording, offset, "pages before their layout");
	trimmed = header->size % recording->layout.page_size;
	if (trimmed && !reader->may_trim)
		return recording_invalid(recording, offset, "a chunk that is not whole pages");
	recording->has_function_stream |= header->stream == STREAM_FUNCTION;
	err = lane_get(recording, header->stream, header->cpu, offset, &lane);
	if (err || !(pass & PASS_PAGES))
		return err;
	return lane_append(lane, (struct page_extent){ offset + CHUNK_HEADER_SIZE, header->size,
						       trimmed });
}

static int take_chunk(struct recording *recording, const struct chunk_header *header,
		      uint64_t offset, enum pass pass)
{
	struct part_reader *reader = recording->container;
	char *body __cleanup(memory_release) = NULL;
	int err;

	if (header->type == CHUNK_PAGES)
		return take_pages(recording, header, offset, pass);
	if (chunk_is_side(header->type))
		return 0;
	if (header->type != CHUNK_WATERMARK && !(pass & PASS_METADATA))
		return 0;
	reader->started |= header->type == CHUNK_START;
	reader->ended |= header->type == CHUNK_END;

	err = recording_load(recording, header->size, offset + CHUNK_HEADER_SIZE, &body);
	if (err)
		return err;
	if (header->type == CHUNK_SYMBOLS)
		return part_apply_symbols(recording, take(body), header->size, offset);
	return part_apply_chunk(recording, header, body, offset);
}

/* Returns 1, 0 if no whole chunk is left, or a negative errno. Of pages, a part will do. */
static int next_chunk(struct recording *recording, enum pass pass)
{
	struct part_reader *reader = recording->container;
	uint64_t offset = reader->next;
	uint8_t bytes[CHUNK_HEADER_SIZE];
	struct chunk_header header;
	int err;

	if (offset >= reader->end)
		return 0;
	err = recording_read(recording, bytes, sizeof(bytes), offset);
	if (!err && !chunk_header_decode(bytes, &header)) {
		reader->end = offset;
		return recording_damaged(recording, offset, "no chunk starts here");
	}
	if (!err)
		err = take_chunk(recording, &header, offset, pass);
	if (err)
		return err == -ENODATA ? 0 : err;
	reader->next += CHUNK_HEADER_SIZE + (uint64_t)header.size;
	return 1;
}

static int ask_feed(struct recording *recording, int timeout_ms)
{
	struct part_reader *reader = recording->container;
	int state;

	if (!reader->growing || !reader->feed.wait)
		return 0;
	state = reader->feed.wait(reader->feed.context, timeout_ms, &recording->size);
	reader->growing = !state;
	reader->end = recording->size;
	return min(state, 0);
}

static void discard_behind(struct recording *recording)
{
	struct part_reader *reader = recording->container;
	uint64_t needed = reader->next;

	for (size_t i = 0; i < recording->nr_lanes; i++)
		needed = min(needed, lane_needs_from(recording->lanes[i]));
	needed -= needed % DISCARD_STEP;
	if (needed <= reader->discarded)
		return;
	/* Where the file system cannot, the file just stays larger. */
	if (fallocate(recording->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, reader->discarded,
		      needed - reader->discarded))
		reader->feed.discard = false;
	reader->discarded = needed;
}

static int part_advance(struct recording *recording, bool starved, int timeout_ms)
{
	struct part_reader *reader = recording->container;
	enum pass pass = reader->feed.wait ? PASS_METADATA | PASS_PAGES : PASS_PAGES;
	uint64_t watermark = recording->watermark;
	int more = 1, err = ask_feed(recording, reader->next < reader->end ? 0 : timeout_ms);

	if (err)
		return err;
	if (reader->feed.discard)
		discard_behind(recording);
	while (more > 0 && (recording->nr_queued < MAX_QUEUED ||
			    (starved && recording->watermark == watermark)))
		more = next_chunk(recording, pass);
	recording->samples_end = max(recording->samples_end, min(reader->next, reader->end));
	if (more || reader->growing)
		return min(more, 0);

	recording->complete = true;
	return reader->ended ? 0 : part_mark_cut(recording);
}

static void part_rewind(struct recording *recording)
{
	struct part_reader *reader = recording->container;

	reader->next = PART_SIGNATURE_SIZE;
	recording->watermark = 0;
}

static void part_free(struct recording *recording)
{
	free(recording->container);
}

static const struct container_ops part_ops = { part_advance, part_rewind, part_free };

static int read_signature(struct recording *recording)
{
	struct part_reader *reader = recording->container;
	char signature[PART_SIGNATURE_SIZE];
	int err = 0;

	while (!err && reader->growing && recording->size < sizeof(signature))
		err = ask_feed(recording, EVENT_IDLE_MS);
	if (err)
		return err;
	err = recording_read(recording, signature, sizeof(signature), 0);
	if (err)
		return err == -ENODATA ? recording_cut_early(recording) : err;
	reader->may_trim = part_signature_version(signature) > PART_FIRST_VERSION;
	return part_check_version(recording, signature);
}

/* Of a file, all of it: what a capture learnt late holds from the start. */
static int read_metadata(struct recording *recording)
{
	struct part_reader *reader = recording->container;
	bool stream = reader->feed.wait;

	while (!stream || !reader->started) {
		int more = next_chunk(recording,
				      stream ? PASS_METADATA | PASS_PAGES : PASS_METADATA);

		if (!more && !reader->growing)
			break;
		if (!more)
			more = ask_feed(recording, EVENT_IDLE_MS);
		if (more < 0)
			return more;
	}
	if (!reader->started)
		return recording_cut_early(recording);
	if (!recording->layout.page_size)
		return recording_invalid(recording, PART_SIGNATURE_SIZE, "no layout");
	return 0;
}

int part_open(struct recording *recording, const struct part_feed *feed)
{
	struct part_reader *reader = calloc(1, sizeof(*reader));
	int err;

	if (!reader)
		return -ENOMEM;
	recording->ops = &part_ops;
	recording->container = reader;
	recording->own = true;
	recording->info->format = FORMAT_PART;
	if (feed) {
		reader->feed = *feed;
		reader->growing = true;
		recording->size = 0;
	}
	reader->end = recording->size;
	part_rewind(recording);

	err = read_signature(recording);
	if (err)
		return err;
	err = read_metadata(recording);
	if (err)
		return err;
	recording->info->description = feed ? "live capture" : "inlay .part recording";
	recording->samples_start = PART_SIGNATURE_SIZE;
	recording->samples_end = min(reader->next, recording->size);
	if (feed)
		return 0;
	if (!reader->ended)
		log_warning("%s: the recording did not finish; its last moments are missing",
			    recording->info->name);
	part_rewind(recording);
	return 0;
}
