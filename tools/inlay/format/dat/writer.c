// SPDX-License-Identifier: GPL-2.0-only
#include "format/dat/writer.h"

#include "format/dat/cpu_pages.h"
#include "format/dat/inlay_option.h"
#include "format/part/chunks.h"
#include "trace/facts.h"
#include "trace/limits.h"
#include "util/io/file.h"

#define COPY_SIZE ((size_t)256 << 10)

struct cpu_data {
	struct cpu_pages pages[NR_STREAMS];
	uint64_t size[NR_STREAMS];
};

struct conversion {
	struct recording *part; /* with the metadata that trace-cmd has places for */
	struct trace_info info;
	char *layout_body;
	struct part_layout layout;
	struct cpu_data *cpus;
	bool has_function_stream;

	struct writer kallsyms, inlay_option;
	struct writer stats; /* whole options */
	uint8_t watermark[8];
	struct page_mover mover;
	uint64_t samples_start, samples_size; /* of the side chunks, which follow the pages */
};

static void conversion_clear(struct conversion *conversion)
{
	for (size_t i = 0; conversion->cpus && i < conversion->info.nr_cpus; i++) {
		for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
			free(conversion->cpus[i].pages[stream].held);
	}
	free(conversion->cpus);
	free(conversion->layout_body);
	free(conversion->mover.buffer);
	writer_clear(&conversion->kallsyms);
	writer_clear(&conversion->stats);
	writer_clear(&conversion->inlay_option);
	if (conversion->part)
		recording_free(conversion->part);
	trace_info_clear(&conversion->info);
}

/* @visit gets the offset of each whole chunk's body. */
static int for_each_chunk(struct conversion *conversion,
			  int (*visit)(struct conversion *, const struct chunk_header *, uint64_t))
{
	uint64_t offset = PART_SIGNATURE_SIZE, size = conversion->part->size;
	int err = 0;

	while (!err && offset + CHUNK_HEADER_SIZE <= size) {
		uint8_t bytes[CHUNK_HEADER_SIZE];
		struct chunk_header header;

		err = file_read_at(conversion->part->fd, bytes, sizeof(bytes), offset);
		if (err)
			return err;
		if (!chunk_header_decode(bytes, &header) || header.stream >= NR_STREAMS ||
		    header.cpu >= MAX_CPUS)
			return -EINVAL;
		offset += sizeof(bytes);
		if (header.size > size - offset)
			break;
		err = visit(conversion, &header, offset);
		offset += header.size;
	}
	return err;
}

static void put_option(struct writer *out, const struct conversion *conversion, enum dat_option id,
		       const struct writer *body)
{
	put_uint(out, id, 2, conversion->layout.big_endian);
	put_uint(out, body->len, 4, conversion->layout.big_endian);
	writer_bytes(out, body->data, body->len);
	if (body->err)
		out->err = body->err;
}

__printf(4, 5) static void put_text_option(struct writer *out, const struct conversion *conversion,
					   enum dat_option id, const char *format, ...)
{
	struct writer text __cleanup(writer_clear) = {};
	va_list args;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);
	writer_char(&text, '\0');
	put_option(out, conversion, id, &text);
}

/* Sorts a chunk into trace-cmd's metadata, inlay's option, or both. */
static int gather(struct conversion *conversion, const struct chunk_header *header, uint64_t offset)
{
	char *body __cleanup(memory_release) = NULL;
	int err;

	if (header->type == CHUNK_PAGES) {
		conversion->has_function_stream |= header->stream == STREAM_FUNCTION;
		return recording_count_cpus(conversion->part, header->cpu + 1, offset);
	}
	if (chunk_is_side(header->type)) {
		conversion->samples_size += CHUNK_HEADER_SIZE + header->size;
		return 0;
	}
	err = recording_load(conversion->part, header->size, offset, &body);
	if (err)
		return err;

	switch (header->type) {
	case CHUNK_LAYOUT:
		conversion->layout = part_layout_scan(&(struct scanner){ body, header->size });
		free(conversion->layout_body);
		conversion->layout_body = take(body);
		return part_apply_chunk(conversion->part, header, conversion->layout_body, offset);
	case CHUNK_FORMAT:
	case CHUNK_PRINTK_FORMATS:
		return part_apply_chunk(conversion->part, header, body, offset);
	case CHUNK_KERNEL:
	case CHUNK_FACT:
		inlay_option_add(&conversion->inlay_option, *header, body);
		return part_apply_chunk(conversion->part, header, body, offset);
	case CHUNK_SYMBOLS:
		inlay_option_add_symbols(&conversion->inlay_option, &conversion->kallsyms, header,
					 body);
		return 0;
	case CHUNK_WATERMARK: /* only the last is kept */
		memcpy(conversion->watermark, body,
		       min(header->size, sizeof(conversion->watermark)));
		return 0;
	case CHUNK_STATS:
		if (header->stream == STREAM_GRAPH)
			put_text_option(&conversion->stats, conversion, DAT_CPUSTAT, "CPU: %u\n%s",
					header->cpu, body);
		fallthrough;
	default:
		inlay_option_add(&conversion->inlay_option, *header, body);
		return 0;
	}
}

static void put_sized(struct writer *out, const struct conversion *conversion, size_t width,
		      const char *text, size_t len)
{
	put_uint(out, len, width, conversion->layout.big_endian);
	writer_bytes(out, text, len);
}

static void put_text(struct writer *out, const struct conversion *conversion, const char *text)
{
	put_sized(out, conversion, 8, text, strlen(text));
}

static void put_formats(struct writer *out, const struct conversion *conversion, const char *system)
{
	const struct format_file *formats = conversion->part->formats.files;
	size_t count = 0;

	for (size_t i = 0; i < conversion->part->formats.nr_files; i++)
		count += strcmp(formats[i].system, system) == 0;
	put_uint(out, count, 4, conversion->layout.big_endian);
	for (size_t i = 0; i < conversion->part->formats.nr_files; i++) {
		if (strcmp(formats[i].system, system) == 0)
			put_text(out, conversion, formats[i].text);
	}
}

static bool starts_system(const struct conversion *conversion, size_t index)
{
	const char *system = conversion->part->formats.files[index].system;

	for (size_t i = 0; i < index; i++) {
		if (strcmp(conversion->part->formats.files[i].system, system) == 0)
			return false;
	}
	return strcmp(system, "ftrace") != 0;
}

static void put_systems(struct writer *out, const struct conversion *conversion)
{
	size_t count = 0;

	for (size_t i = 0; i < conversion->part->formats.nr_files; i++)
		count += starts_system(conversion, i);
	put_uint(out, count, 4, conversion->layout.big_endian);
	for (size_t i = 0; i < conversion->part->formats.nr_files; i++) {
		if (!starts_system(conversion, i))
			continue;
		put_string(out, conversion->part->formats.files[i].system);
		put_formats(out, conversion, conversion->part->formats.files[i].system);
	}
}

static void put_metadata(struct writer *out, const struct conversion *conversion,
			 const char *cmdlines)
{
	const char *printk_formats = conversion->part->formats.printk_formats ?: "";
	const struct part_layout *layout = &conversion->layout;

	writer_str(out, DAT_MAGIC);
	put_string(out, "6");
	writer_char(out, layout->big_endian);
	writer_char(out, sizeof(long));
	put_uint(out, layout->page_size, 4, layout->big_endian);
	put_string(out, "header_page");
	put_text(out, conversion, layout->header_page);
	put_string(out, "header_event");
	put_text(out, conversion, layout->header_event);
	put_formats(out, conversion, "ftrace");
	put_systems(out, conversion);
	put_sized(out, conversion, 4, conversion->kallsyms.data, conversion->kallsyms.len);
	put_sized(out, conversion, 4, printk_formats, strlen(printk_formats));
	put_text(out, conversion, cmdlines);
	put_uint(out, conversion->info.nr_cpus, 4, layout->big_endian);
}

/* Adds the chunk that says where the samples lie, or rewrites it. */
static void place_samples(struct conversion *conversion, bool again)
{
	uint8_t place[16];

	if (!conversion->samples_size)
		return;
	store_uint(place, conversion->samples_start, 8, false);
	store_uint(place + 8, conversion->samples_start + conversion->samples_size, 8, false);
	if (again && !conversion->inlay_option.err)
		conversion->inlay_option.len -= CHUNK_HEADER_SIZE + sizeof(place);
	inlay_option_add(&conversion->inlay_option,
			 (struct chunk_header){ CHUNK_SAMPLES_PLACE, .size = sizeof(place) },
			 place);
}

/* Returns where in @out the offset of the function stream's table belongs. */
static size_t put_options(struct writer *out, struct conversion *conversion)
{
	struct writer instance __cleanup(writer_clear) = {};
	const char *release = conversion->info.release;
	const char *arch = trace_info_fact(&conversion->info, FACT_ARCH);
	size_t place = 0;

	put_string(out, DAT_LABEL_OPTIONS);
	put_text_option(out, conversion, DAT_TRACECLOCK, "[%s]\n", conversion->layout.clock);
	if (release && arch && *arch)
		put_text_option(out, conversion, DAT_UNAME, "Linux - %s %s", release, arch);
	writer_bytes(out, conversion->stats.data, conversion->stats.len);
	put_option(out, conversion, DAT_INLAY, &conversion->inlay_option);
	if (conversion->has_function_stream) {
		put_uint(&instance, 0, 8, false);
		put_string(&instance, DAT_FUNCTION_INSTANCE);
		put_option(out, conversion, DAT_BUFFER, &instance);
		place = out->len - instance.len;
	}
	put_uint(out, DAT_DONE, 2, false);
	return place;
}

/* Gives each CPU its place, from *@offset on. */
static void put_cpu_table(struct writer *out, struct conversion *conversion,
			  enum part_stream stream, uint64_t *offset)
{
	bool big_endian = conversion->layout.big_endian;

	put_string(out, DAT_LABEL_FLYRECORD);
	for (size_t i = 0; i < conversion->info.nr_cpus; i++) {
		struct cpu_data *cpu = &conversion->cpus[i];

		cpu->pages[stream].next = *offset;
		put_uint(out, *offset, 8, big_endian);
		put_uint(out, cpu->size[stream], 8, big_endian);
		*offset += cpu->size[stream];
	}
	put_uint(out, strlen(conversion->layout.clock) + 2, 8, big_endian);
	writer_printf(out, "[%s]", conversion->layout.clock);
}

/* Both tables come before all pages, so that a cut file keeps them. */
static int write_header(struct conversion *conversion, const char *cmdlines)
{
	struct writer out __cleanup(writer_clear) = {};
	uint32_t page_size = conversion->layout.page_size;
	uint64_t start = 0, offset;
	size_t options;

	put_metadata(&out, conversion, cmdlines);
	options = out.len;
	/* Two rounds find where the pages start, and where they end. */
	for (int round = 0; round < 3; round++) {
		size_t instance_place;

		out.len = options;
		place_samples(conversion, round > 0);
		instance_place = put_options(&out, conversion);
		offset = start;
		put_cpu_table(&out, conversion, STREAM_GRAPH, &offset);
		if (conversion->has_function_stream && !out.err) {
			store_uint(out.data + instance_place, out.len, 8,
				   conversion->layout.big_endian);
			put_cpu_table(&out, conversion, STREAM_FUNCTION, &offset);
		}
		start = (out.len + page_size - 1) / page_size * page_size;
		conversion->samples_start = offset;
	}
	writer_repeat(&out, '\0', start - out.len);
	if (out.err || conversion->kallsyms.err)
		return -ENOMEM;
	return file_write_all(conversion->mover.dat_fd, out.data, out.len);
}

static int move_chunk(struct conversion *conversion, const struct chunk_header *header,
		      uint64_t offset)
{
	if (header->type != CHUNK_PAGES)
		return 0;
	return cpu_pages_add(&conversion->cpus[header->cpu].pages[header->stream],
			     &conversion->mover, offset, header->size);
}

static int move_pages(struct conversion *conversion)
{
	int err = for_each_chunk(conversion, move_chunk);

	for (size_t i = 0; i < conversion->info.nr_cpus; i++) {
		for (unsigned int stream = 0; !err && stream < NR_STREAMS; stream++)
			err = cpu_pages_flush(&conversion->cpus[i].pages[stream],
					      &conversion->mover);
	}
	return err;
}

static int move_samples(struct conversion *conversion, const struct chunk_header *header,
			uint64_t offset)
{
	char *chunk __cleanup(memory_release) = NULL;
	size_t size = CHUNK_HEADER_SIZE + header->size;
	int err;

	if (!chunk_is_side(header->type))
		return 0;
	err = recording_load(conversion->part, size, offset - CHUNK_HEADER_SIZE, &chunk);
	return err ? err : file_write_all(conversion->mover.dat_fd, chunk, size);
}

/* The tables come first, and only a trial tells how many pages are left after joining. */
static int measure_pages(struct conversion *conversion)
{
	struct page_mover *mover = &conversion->mover;
	int err;

	*mover = (struct page_mover){ conversion->part->layout, conversion->part->fd,
				      .dat_fd = -1 };
	mover->buffer_size = max(COPY_SIZE, mover->layout.page_size);
	mover->buffer = malloc(mover->buffer_size);
	conversion->cpus = calloc(conversion->info.nr_cpus + 1, sizeof(*conversion->cpus));
	if (!mover->buffer || !conversion->cpus)
		return -ENOMEM;
	err = move_pages(conversion);
	for (size_t i = 0; i < conversion->info.nr_cpus; i++) {
		for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
			conversion->cpus[i].size[stream] = conversion->cpus[i].pages[stream].next;
	}
	return err;
}

int dat_write(int part_fd, const char *cmdlines, int dat_fd)
{
	struct conversion conversion __cleanup(conversion_clear) = { .info.name = "the .part" };
	int err = recording_new(part_fd, &conversion.info, &conversion.part);

	if (err)
		return err;
	inlay_option_begin(&conversion.inlay_option);
	err = for_each_chunk(&conversion, gather);
	if (err)
		return err;
	if (!conversion.layout.page_size)
		return -EINVAL;
	inlay_option_add(&conversion.inlay_option,
			 (struct chunk_header){ CHUNK_WATERMARK, .size = 8 }, conversion.watermark);
	err = measure_pages(&conversion);
	if (err)
		return err;
	conversion.mover.dat_fd = dat_fd;
	err = write_header(&conversion, cmdlines);
	if (err)
		return err;
	err = move_pages(&conversion);
	if (err || !conversion.samples_size)
		return err;
	if (lseek(dat_fd, conversion.samples_start, SEEK_SET) < 0)
		return -errno;
	return for_each_chunk(&conversion, move_samples);
}
