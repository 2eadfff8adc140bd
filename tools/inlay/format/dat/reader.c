// SPDX-License-Identifier: GPL-2.0-only
#include "format/dat/reader.h"

#include "format/dat/inlay_option.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* So many exits without one entry show that tracing_thresh was set. */
#define PROBE_EXITS 2000
#define PROBE_FUNCTIONS 2000

struct dat_reader {
	struct dat_file file;
	const struct dat_buffer *streams[NR_STREAMS];
};

/* The kinds of records at the start of a buffer. */
struct record_counts {
	uint64_t count[NR_RECORD_KINDS];
	bool has_args;
};

static bool has_entries(const struct record_counts *found)
{
	return found->count[RECORD_ENTRY] || found->count[RECORD_RETADDR_ENTRY];
}

static int use_buffer(struct dat_file *file, const struct dat_buffer *buffer)
{
	file->recording->compression = buffer->compressed ? file->compression : COMPRESSION_NONE;
	return recording_set_page_size(file->recording, buffer->page_size, buffer->offset);
}

static int probe_cpu(struct recording *recording, const struct dat_cpu *cpu,
		     struct record_counts *found)
{
	struct lane *lane __cleanup(lane_release) = NULL;
	int err = lane_new(recording, STREAM_GRAPH, cpu->cpu, &lane);

	if (!err)
		err = lane_append(lane, cpu->extent);
	if (err)
		return err;
	do {
		lane_step(lane);
		if (lane->item == LANE_RECORD) {
			struct raw_record record = record_at(&recording->formats, &lane->cursor);

			found->count[record.kind]++;
			found->has_args |= record_nr_args(&record, recording->layout.long_size) > 0;
		}
	} while (lane->item != LANE_DRY && lane->item != LANE_FAILED && !has_entries(found) &&
		 found->count[RECORD_EXIT] < PROBE_EXITS &&
		 found->count[RECORD_FUNCTION] < PROBE_FUNCTIONS);
	return lane->err;
}

static int probe(struct dat_file *file, const struct dat_buffer *buffer,
		 struct record_counts *found)
{
	int err = use_buffer(file, buffer);

	for (size_t i = 0; !err && i < buffer->nr_cpus; i++) {
		if (buffer->cpus[i].extent.size)
			err = probe_cpu(file->recording, &buffer->cpus[i], found);
	}
	file->recording->bytes_read = file->recording->nr_queued = 0;
	return err;
}

static void choose_graph(struct dat_reader *reader, const struct dat_buffer *buffer,
			 const struct record_counts *found)
{
	struct recording *recording = reader->file.recording;

	if (reader->streams[STREAM_GRAPH]) {
		log_warning("%s: instance %s has a call graph too; only the first is read",
			    recording->info->name, buffer->name);
		return;
	}
	reader->streams[STREAM_GRAPH] = buffer;
	recording->has_retaddr = found->count[RECORD_RETADDR_ENTRY];
	recording->info->content |= (has_entries(found) ? 0 : TRACE_EXITS_ONLY) |
				    (found->has_args ? TRACE_HAS_ARGS : 0);
}

static int refuse_without_graph(const struct dat_reader *reader)
{
	const struct recording *recording = reader->file.recording;

	if (reader->file.cut)
		return recording_cut_early(recording);
	return log_fail(-EINVAL,
			"%s: a trace.dat %s\n"
			"record with: trace-cmd record -p function_graph",
			recording->info->name,
			reader->streams[STREAM_FUNCTION] ?
				"of the function tracer, which gives no call graph" :
				"without function_graph records");
}

static int choose_by_content(struct dat_reader *reader)
{
	struct dat_file *file = &reader->file;

	for (size_t i = 0; i < file->nr_buffers; i++) {
		struct record_counts found = {};
		int err = probe(file, &file->buffers[i], &found);

		if (err)
			return err;
		if (has_entries(&found) || found.count[RECORD_EXIT])
			choose_graph(reader, &file->buffers[i], &found);
		else if (found.count[RECORD_FUNCTION] && !reader->streams[STREAM_FUNCTION])
			reader->streams[STREAM_FUNCTION] = &file->buffers[i];
	}
	return reader->streams[STREAM_GRAPH] ? 0 : refuse_without_graph(reader);
}

static int choose_own(struct dat_reader *reader)
{
	for (size_t i = 0; i < reader->file.nr_buffers; i++) {
		const struct dat_buffer *buffer = &reader->file.buffers[i];

		if (!*buffer->name)
			reader->streams[STREAM_GRAPH] = buffer;
		else if (strcmp(buffer->name, DAT_FUNCTION_INSTANCE) == 0)
			reader->streams[STREAM_FUNCTION] = buffer;
	}
	return reader->streams[STREAM_GRAPH] ? 0 : refuse_without_graph(reader);
}

static int apply_kallsyms(struct dat_file *file)
{
	struct recording *recording = file->recording;
	int err = file->kallsyms ? kallsyms_add(&recording->names, SYMBOLS_COMPLETE, 0,
						file->kallsyms, file->kallsyms_size, NULL) :
				   0;

	recording->info->stext = kallsyms_address(&recording->names, "_stext");
	return err;
}

static int apply_cmdlines(struct dat_file *file)
{
	char *rest = file->cmdlines, *line, *comm;
	int err = 0;

	while (!err && (line = strsep(&rest, "\n"))) {
		long pid = strtol(line, &comm, 10);

		if (*comm == ' ' && pid > 0 && pid < INT32_MAX && strcmp(comm, " <...>") != 0)
			err = recording_list_task(file->recording, pid, 0, comm + 1);
	}
	return err;
}

static int make_lanes(struct dat_reader *reader, enum part_stream stream)
{
	const struct dat_buffer *buffer = reader->streams[stream];
	struct dat_file *file = &reader->file;
	struct recording *recording = file->recording;
	struct lane *lane;

	for (size_t i = 0; i < file->nr_stats && !recording->own; i++) {
		const struct dat_stats *stats = &file->stats[i];
		int err;

		if (stats->buffer != buffer->name)
			continue;
		err = lane_get(recording, stream, stats->cpu, buffer->offset, &lane);
		if (err)
			return err;
		lane->stats = stats->stats;
		lane->cut = file->cut;
	}
	for (size_t i = 0; i < buffer->nr_cpus; i++) {
		int err = lane_get(recording, stream, buffer->cpus[i].cpu, buffer->offset, &lane);

		if (err)
			return err;
	}
	return 0;
}

/* All pages are known from the start, so this queues them all. */
static int dat_advance(struct recording *recording, bool starved, int timeout_ms)
{
	const struct dat_reader *reader = recording->container;

	recording->complete = true;
	for (unsigned int stream = 0; stream < NR_STREAMS; stream++) {
		const struct dat_buffer *buffer = reader->streams[stream];

		for (size_t i = 0; buffer && i < buffer->nr_cpus; i++) {
			const struct dat_cpu *cpu = &buffer->cpus[i];
			struct lane *lane = map_get(&recording->lanes_by_cpu, stream, cpu->cpu);

			if (cpu->extent.size && lane_append(lane, cpu->extent))
				return -ENOMEM;
		}
	}
	return 0;
}

static void dat_free(struct recording *recording)
{
	struct dat_reader *reader = recording->container;

	dat_file_clear(&reader->file);
	free(reader);
}

static const struct container_ops dat_ops = { .advance = dat_advance, .free = dat_free };

static bool any_pages_cut(const struct dat_file *file)
{
	for (size_t i = 0; i < file->nr_buffers; i++) {
		for (size_t j = 0; j < file->buffers[i].nr_cpus; j++) {
			const struct page_extent *extent = &file->buffers[i].cpus[j].extent;

			if (extent->size && extent->offset + extent->size > file->recording->size)
				return true;
		}
	}
	return false;
}

/* Records can be paired only by times on one clock. */
static bool can_merge(const struct dat_buffer *a, const struct dat_buffer *b)
{
	return a->page_size == b->page_size && a->compressed == b->compressed &&
	       a->clock == b->clock;
}

static int set_up_streams(struct dat_reader *reader)
{
	struct recording *recording = reader->file.recording;
	const struct dat_buffer *graph = reader->streams[STREAM_GRAPH];
	const struct dat_buffer *function = reader->streams[STREAM_FUNCTION];
	int err = use_buffer(&reader->file, graph);

	if (!err)
		err = make_lanes(reader, STREAM_GRAPH);
	if (graph->clock)
		recording_set_clock(recording, graph->clock);
	if (err || !function || !can_merge(graph, function)) {
		reader->streams[STREAM_FUNCTION] = NULL;
		return err;
	}
	recording->has_function_stream = true;
	return make_lanes(reader, STREAM_FUNCTION);
}

static int describe(const struct dat_reader *reader)
{
	const struct dat_file *file = &reader->file;
	const char *instance = reader->streams[STREAM_GRAPH]->name;
	struct trace_info *info = file->recording->info;
	struct writer text __cleanup(writer_clear) = {};

	if (file->recording->own)
		writer_str(&text, "inlay recording, ");
	writer_printf(&text, "trace.dat version %u", file->version);
	if (file->compression)
		writer_str(&text, file->compression == COMPRESSION_ZSTD ? ", zstd" : ", zlib");
	if (*instance)
		writer_printf(&text, ", instance %s", instance);
	info->description = writer_string(&text) ? intern(text.data) : NULL;
	return info->description ? 0 : -ENOMEM;
}

int dat_open(struct recording *recording)
{
	struct dat_reader *reader = calloc(1, sizeof(*reader));
	struct dat_file *file;
	int err;

	if (!reader)
		return -ENOMEM;
	recording->ops = &dat_ops;
	recording->container = reader;
	recording->info->format = FORMAT_TRACE_DAT;
	file = &reader->file;
	file->recording = recording;

	err = dat_file_read(file);
	if (err)
		return err == -ENODATA ? recording_cut_early(recording) : err;
	if (!recording->layout.data_offset)
		return recording_invalid(recording, DAT_MAGIC_SIZE, "no header_page");
	file->cut |= any_pages_cut(file);
	recording->own = file->inlay_option;

	err = recording->own ? choose_own(reader) : choose_by_content(reader);
	if (!err)
		err = set_up_streams(reader);
	if (!err)
		err = recording->own ? inlay_option_apply(file) : apply_kallsyms(file);
	if (!err && !recording->own)
		err = apply_cmdlines(file);
	if (err)
		return err;
	if (file->cut || recording->samples_end > recording->size)
		log_warning("%s: the file is cut short; what is missing counts as lost",
			    recording->info->name);
	return describe(reader);
}
