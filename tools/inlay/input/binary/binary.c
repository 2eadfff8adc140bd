// SPDX-License-Identifier: GPL-2.0-only
/* Merges the lanes of a recording into one source of events. */
#include "input/binary/binary.h"

#include <inttypes.h>

#include "format/open.h"
#include "format/samples/reader.h"
#include "format/spikes/reader.h"
#include "input/binary/decoder.h"
#include "util/clock.h"
#include "util/containers/array.h"
#include "util/containers/heap.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* How often the container is asked for more while there is plenty. */
#define BATCHES_PER_ADVANCE 32
#define SPIKE_WAIT_MS 1000

struct binary_source {
	struct source source;
	struct recording *recording;
	struct part_feed feed;

	struct lane **heap; /* the lanes that have an item, the earliest first */
	size_t heap_size, heap_capacity;
	unsigned int nr_batches;
	bool idle; /* the last event was EVENT_IDLE */
	bool finished; /* once, so the warnings were given */

	struct raw_decoder decoder;
	struct sample_reader samples;
	uint64_t next_spike; /* an offset */
};

/* At equal times, a function record precedes the entry that it belongs to. */
static bool wins_tie(const struct lane *a, const struct lane *b)
{
	return a->stream != b->stream ? a->stream == STREAM_FUNCTION : a->cpu < b->cpu;
}

static bool is_before(const void *left, const void *right)
{
	const struct lane *a = *(struct lane *const *)left, *b = *(struct lane *const *)right;

	return a->cursor.time != b->cursor.time ? a->cursor.time < b->cursor.time : wins_tie(a, b);
}

static const struct heap_type lane_heap = { sizeof(struct lane *), is_before };

/* Gets more pages from the container, and puts the lanes that had run dry back to work. */
static int advance(struct binary_source *binary, bool starved, int timeout_ms)
{
	struct recording *recording = binary->recording;
	int err = recording->ops->advance(recording, starved, timeout_ms);

	if (!err)
		err = array_reserve(&binary->heap, &binary->heap_capacity, recording->nr_lanes);
	for (size_t i = 0; !err && i < recording->nr_lanes; i++) {
		struct lane *lane = recording->lanes[i];

		if (lane->item != LANE_DRY)
			continue;
		if (lane->stream == STREAM_FUNCTION &&
		    binary->decoder.call_sites != CALL_SITES_FUNCTION) {
			lane_reset(lane);
			continue;
		}
		lane_step(lane);
		if (lane->item != LANE_DRY)
			heap_add(&lane_heap, binary->heap, binary->heap_size++, &lane);
		err = lane->err;
	}
	return err;
}

/* The last time up to which the first lane stays first. */
static uint64_t lead_lasts_until(const struct binary_source *binary)
{
	const struct lane *second;

	if (binary->heap_size < 2)
		return UINT64_MAX;
	second = binary->heap[heap_child(&lane_heap, binary->heap, binary->heap_size, 0)];
	return second->cursor.time - !wins_tie(binary->heap[0], second);
}

static int fill_batch(struct binary_source *binary)
{
	struct recording *recording = binary->recording;
	uint64_t horizon = recording->complete ? UINT64_MAX : recording->watermark;
	uint64_t names_until = 0;

	while (binary->heap_size && binary->heap[0]->cursor.time <= horizon &&
	       binary->decoder.nr_events < binary->decoder.limit) {
		struct lane *lane = binary->heap[0];
		uint64_t until;
		int err;

		if (lane->cursor.time > names_until || !names_until)
			names_until =
				kallsyms_set_time(&recording->names,
						  max(lane->cursor.time, recording->names.time_ns));
		until = min(horizon, names_until);
		err = raw_decoder_run(&binary->decoder, lane, min(lead_lasts_until(binary), until));
		if (err)
			return err;
		if (lane->item == LANE_DRY)
			lane = binary->heap[--binary->heap_size];
		heap_replace_first(&lane_heap, binary->heap, binary->heap_size, &lane);
	}
	return 0;
}

/* For a clock that does not count nanoseconds. */
static void convert_times(const struct recording *recording, struct event *events, size_t count)
{
	uint64_t multiplier = recording->clock_multiplier, shift = recording->clock_shift;

	for (struct event *event = events; event < events + count; event++) {
		uint64_t ticks = event->time_ns;

		event->time_ns = ((ticks >> 32) * multiplier << (32 - shift)) +
				 ((ticks & UINT32_MAX) * multiplier >> shift);
		if (!recording->has_time)
			event->flags &= ~EVENT_HAS_TIME;
	}
}

static void finish(struct binary_source *binary)
{
	const struct recording *recording = binary->recording;
	struct trace_info *info = &binary->source.info;
	uint64_t unmarked[NR_STREAMS] = {};

	info->losses_counted = !recording->damage_reported;
	for (size_t i = 0; i < recording->nr_lanes; i++) {
		const struct lane *lane = recording->lanes[i];
		const struct cpu_stats *stats = &lane->stats;

		unmarked[lane->stream] += stats->dropped + stats->overwritten -
					  min(stats->overwritten, lane->nr_marked_lost);
		if (lane->stream == STREAM_GRAPH && !stats->known)
			info->losses_counted = false;
	}
	info->nr_unmarked_lost = unmarked[STREAM_GRAPH];

	/* A live capture tells of this itself. */
	if (binary->decoder.call_sites == CALL_SITES_FUNCTION && !binary->finished &&
	    !binary->source.is_stream && binary->decoder.nr_sites_lost + unmarked[STREAM_FUNCTION])
		log_warning("%s: the function tracer lost %" PRIu64
			    " records, so some calls have no inlined frames above them",
			    info->name, binary->decoder.nr_sites_lost + unmarked[STREAM_FUNCTION]);
	binary->finished = true;
}

/* Returns 0 with an empty batch at the end, and when a stream has had nothing for long enough. */
static int gather(struct binary_source *binary)
{
	struct recording *recording = binary->recording;
	uint64_t deadline = 0;
	int err = 0;

	if (!recording->complete && binary->nr_batches++ % BATCHES_PER_ADVANCE == 0)
		err = advance(binary, false, 0);
	while (!err) {
		uint64_t now, size = recording->size, watermark = recording->watermark;

		err = fill_batch(binary);
		if (err || binary->decoder.nr_events || recording->complete)
			break;
		now = clock_now_ns();
		if (!deadline)
			deadline = now + (binary->idle ? EVENT_IDLE_MS * NSEC_PER_MSEC : 0);
		err = advance(binary, true,
			      now < deadline ? (deadline - now) / NSEC_PER_MSEC + 1 : 0);
		if (!err && binary->source.is_stream && !recording->complete && now >= deadline &&
		    size == recording->size && watermark == recording->watermark)
			return fill_batch(binary);
	}
	return err;
}

static int binary_read(struct source *source, const struct event **events)
{
	struct binary_source *binary = container_of(source, struct binary_source, source);
	struct recording *recording = binary->recording;
	struct raw_decoder *decoder = &binary->decoder;
	int err;

	decoder->nr_events = 0;
	decoder->limit = BATCH_SIZE;
	err = gather(binary);
	if (err)
		return err;
	if (!recording->has_time || recording->clock_multiplier)
		convert_times(recording, decoder->events, decoder->nr_events);

	binary->idle = !decoder->nr_events && !recording->complete;
	if (binary->idle)
		decoder->events[decoder->nr_events++] = (struct event){ .type = EVENT_IDLE };
	if (!decoder->nr_events)
		finish(binary);
	source->bytes_done = recording->bytes_read;
	*events = decoder->events;
	return decoder->nr_events;
}

static int binary_read_sample(struct source *source, struct sample *ret)
{
	struct binary_source *binary = container_of(source, struct binary_source, source);

	source->bytes_done = binary->samples.next;
	return sample_reader_next(&binary->samples, binary->recording, ret);
}

static int binary_read_spike(struct source *source, struct arena *arena, struct spike *ret)
{
	struct binary_source *binary = container_of(source, struct binary_source, source);
	struct recording *recording = binary->recording;

	for (;;) {
		int found = spike_read_next(recording, &binary->next_spike, arena, ret);

		if (found || !source->is_stream || recording->complete)
			return found;
		for (size_t i = 0; i < recording->nr_lanes; i++)
			lane_reset(recording->lanes[i]);
		found = recording->ops->advance(recording, false, SPIKE_WAIT_MS);
		if (found)
			return found;
	}
}

static int binary_rewind(struct source *source)
{
	struct binary_source *binary = container_of(source, struct binary_source, source);
	struct recording *recording = binary->recording;

	for (size_t i = 0; i < recording->nr_lanes; i++)
		lane_reset(recording->lanes[i]);
	if (recording->ops->rewind)
		recording->ops->rewind(recording);
	recording->complete = false;
	recording->bytes_read = 0;
	kallsyms_set_time(&recording->names, 0);
	raw_decoder_rewind(&binary->decoder);
	binary->heap_size = binary->nr_batches = 0;
	return 0;
}

static void binary_free(struct source *source)
{
	struct binary_source *binary = container_of(source, struct binary_source, source);

	raw_decoder_clear(&binary->decoder);
	sample_reader_clear(&binary->samples);
	if (binary->feed.close)
		binary->feed.close(binary->feed.context);
	recording_close(binary->recording);
	trace_info_clear(&source->info);
	free(binary->heap);
	free(binary);
}

static const struct source_ops binary_ops = { binary_read, binary_rewind, binary_free,
					      binary_read_sample, binary_read_spike };

static enum call_sites choose_call_sites(const struct recording *recording, enum call_sites wanted)
{
	if (recording->has_function_stream &&
	    (wanted == CALL_SITES_FUNCTION || !recording->has_retaddr))
		return CALL_SITES_FUNCTION;
	return recording->has_retaddr ? CALL_SITES_RETADDR : CALL_SITES_AUTO;
}

static void complete_info(struct binary_source *binary, const struct source_config *config)
{
	const struct recording *recording = binary->recording;
	const struct field *exit = recording->formats.layouts[RECORD_EXIT].fields;
	struct trace_info *info = &binary->source.info;

	info->call_sites = choose_call_sites(recording, config->call_sites);
	info->content |= TRACE_HAS_CPU | TRACE_HAS_TASK | TRACE_HAS_CONTEXT |
			 (recording->has_time ? TRACE_HAS_TIME : 0) |
			 (exit[FIELD_RETTIME].offset ? TRACE_HAS_DURATION : 0) |
			 (exit[FIELD_RETVAL].offset ? TRACE_HAS_RETVAL : 0) |
			 (info->call_sites != CALL_SITES_AUTO ? TRACE_HAS_SITES : 0);
	binary->decoder.call_sites = info->call_sites;
	if (kallsyms_empty(&recording->names) && !binary->source.is_stream &&
	    !(info->content & TRACE_SAMPLES_ONLY))
		log_note("%s: the kernel hid its symbols, so the file has addresses for names",
			 info->name);
}

int binary_follow(int fd, const char *name, const struct part_feed *feed,
		  const struct source_config *config, struct source **ret)
{
	struct binary_source *binary = calloc(1, sizeof(*binary));
	struct source *source __cleanup(source_release) = binary ? &binary->source : NULL;
	int err;

	if (!binary)
		return -ENOMEM;
	source->ops = &binary_ops;
	source->is_stream = feed;
	source->info.name = intern(name);
	if (!source->info.name)
		return -ENOMEM;
	err = recording_new(fd, &source->info, &binary->recording);
	if (err)
		return err;
	binary->recording->strict = config->strict;
	binary->decoder.recording = binary->recording;
	binary->decoder.keep_lines = config->keep_lines;
	err = recording_open(binary->recording, feed);
	if (err)
		return err;

	complete_info(binary, config);
	if (feed)
		binary->feed = *feed;
	else
		source->bytes_total = binary->recording->size;
	*ret = take(source);
	return 0;
}

int binary_open(int fd, const char *name, const struct source_config *config, struct source **ret)
{
	return binary_follow(fd, name, NULL, config, ret);
}
