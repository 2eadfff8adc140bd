// SPDX-License-Identifier: GPL-2.0-only
#include "format/dat/writer.h"

#include <errno.h>
#include <sys/stat.h>

#include "format/dat/cpu_pages.h"
#include "format/dat/dat.h"
#include "format/part/part.h"
#include "format/ringbuf/record_format.h"
#include "trace/facts.h"
#include "trace/limits.h"
#include "util/containers/array.h"
#include "util/io/file.h"

#define COPY_SIZE ((size_t)256 << 10)

struct cpu_data {
	struct cpu_pages pages[NR_STREAMS];
	uint64_t size[NR_STREAMS];
};

struct format_text {
	char *system; /* the text follows its NUL */
	const char *text;
};

struct conversion {
	int part_fd, dat_fd;
	char *layout_body;
	struct part_layout layout;
	struct format_text *formats;
	size_t nr_formats, formats_capacity;
	struct cpu_data *cpus;
	size_t nr_cpus, cpus_capacity;
	bool has_function_stream;

	struct writer kallsyms, printk_formats, release, arch;
	struct writer stats; /* whole options */
	struct writer private_option;
	uint8_t watermark[8];
	struct page_mover mover;
};

static void conversion_clear(struct conversion *conversion)
{
	for (size_t i = 0; i < conversion->nr_formats; i++)
		free(conversion->formats[i].system);
	free(conversion->formats);
	free(conversion->layout_body);
	for (size_t i = 0; i < conversion->nr_cpus; i++) {
		for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
			free(conversion->cpus[i].pages[stream].held);
	}
	free(conversion->cpus);
	free(conversion->mover.buffer);
	writer_clear(&conversion->kallsyms);
	writer_clear(&conversion->printk_formats);
	writer_clear(&conversion->release);
	writer_clear(&conversion->arch);
	writer_clear(&conversion->stats);
	writer_clear(&conversion->private_option);
}

static int for_each_chunk(struct conversion *conversion,
			  int (*visit)(struct conversion *, const struct chunk_header *, uint64_t))
{
	uint64_t offset = PART_SIGNATURE_SIZE;
	struct stat status;
	int err = fstat(conversion->part_fd, &status) ? -errno : 0;

	while (!err && offset + CHUNK_HEADER_SIZE <= (uint64_t)status.st_size) {
		uint8_t bytes[CHUNK_HEADER_SIZE];
		struct chunk_header header;

		err = file_read_at(conversion->part_fd, bytes, sizeof(bytes), offset);
		if (err)
			return err;
		if (!chunk_header_decode(bytes, &header) || header.stream >= NR_STREAMS ||
		    header.cpu >= MAX_CPUS)
			return -EINVAL;
		offset += sizeof(bytes);
		if (header.size > status.st_size - offset)
			break;
		err = visit(conversion, &header, offset);
		offset += header.size;
	}
	return err;
}

static void keep_chunk(struct conversion *conversion, struct chunk_header header, const void *body)
{
	uint8_t bytes[CHUNK_HEADER_SIZE];

	chunk_header_encode(&header, bytes);
	writer_bytes(&conversion->private_option, bytes, sizeof(bytes));
	writer_bytes(&conversion->private_option, body, header.size);
}

static int count_cpus(struct conversion *conversion, size_t nr_cpus)
{
	if (nr_cpus > MAX_CPUS)
		return -EINVAL;
	if (array_reserve(&conversion->cpus, &conversion->cpus_capacity, nr_cpus))
		return -ENOMEM;
	conversion->nr_cpus = max(conversion->nr_cpus, nr_cpus);
	return 0;
}

/* trace-cmd stops at a line without a type, and wants a tab before the module. */
static void add_patch_sites(struct writer *kallsyms, char *rest)
{
	char *line, addr[17], name[512], module[64];

	while ((line = strsep(&rest, "\n"))) {
		int count = sscanf(line, "%16s %511s [%63[^]]", addr, name, module);

		if (count >= 2 && name[1])
			writer_printf(kallsyms, count == 2 ? "%s t %s\n" : "%s t %s\t[%s]\n", addr,
				      name, module);
	}
}

/* trace-cmd gets every name. inlay goes by its own chunks, which say how far each list is good. */
static void gather_symbols(struct conversion *conversion, const struct chunk_header *header,
			   char *body)
{
	struct writer *kallsyms = &conversion->kallsyms;
	struct scanner in = { body, header->size };
	uint32_t kind = scan_uint(&in, 4);
	uint8_t slice[28];

	store_uint(slice, kind, 4, false);
	store_uint(slice + 4, scan_uint(&in, 8), 8, false);
	store_uint(slice + 12, kallsyms->len, 8, false);
	store_uint(slice + 20, in.left, 8, false);
	if (kind != SYMBOLS_COMPLETE) {
		keep_chunk(conversion, *header, body);
		add_patch_sites(kallsyms, body + header->size - in.left);
		return;
	}
	keep_chunk(conversion, (struct chunk_header){ CHUNK_SYMBOLS_SLICE, .size = sizeof(slice) },
		   slice);
	writer_bytes(kallsyms, in.data, in.left);
	if (in.left && in.data[in.left - 1] != '\n')
		writer_char(kallsyms, '\n');
}

static void put_option(struct writer *out, const struct conversion *conversion, enum dat_option id,
		       const struct writer *body)
{
	put_uint(out, id, 2, conversion->layout.big_endian);
	put_uint(out, body->len, 4, conversion->layout.big_endian);
	writer_bytes(out, body->data, body->len);
	out->err = out->err ?: body->err;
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

/* Notes what trace-cmd has a place of its own for. */
static int gather_for_trace_cmd(struct conversion *conversion, const struct chunk_header *header,
				struct scanner body)
{
	if (header->type == CHUNK_KERNEL) {
		uint32_t nr_cpus;

		scan_uint(&body, 4);
		nr_cpus = scan_uint(&body, 4);
		scan_uint(&body, 8);
		conversion->release.len = 0;
		writer_str(&conversion->release, scan_string(&body));
		return count_cpus(conversion, nr_cpus);
	}
	if (header->type == CHUNK_FACT && strcmp(scan_string(&body), FACT_ARCH) == 0) {
		conversion->arch.len = 0;
		writer_str(&conversion->arch, scan_string(&body));
	}
	if (header->type == CHUNK_STATS && header->stream == STREAM_GRAPH)
		put_text_option(&conversion->stats, conversion, DAT_CPUSTAT, "CPU: %u\n%s",
				header->cpu, body.data);
	return 0;
}

static int gather_format(struct conversion *conversion, char **body, struct scanner in)
{
	if (array_reserve(&conversion->formats, &conversion->formats_capacity,
			  conversion->nr_formats + 1))
		return -ENOMEM;
	scan_string(&in);
	conversion->formats[conversion->nr_formats++] = (struct format_text){ take(*body),
									      scan_string(&in) };
	return 0;
}

static int gather_pages(struct conversion *conversion, const struct chunk_header *header)
{
	conversion->has_function_stream |= header->stream == STREAM_FUNCTION;
	return count_cpus(conversion, header->cpu + 1);
}

static int gather(struct conversion *conversion, const struct chunk_header *header, uint64_t offset)
{
	char *body __cleanup(memory_release) = NULL;
	struct scanner in;
	int err;

	if (header->type == CHUNK_PAGES)
		return gather_pages(conversion, header);
	body = calloc(1, (size_t)header->size + 1);
	err = body ? file_read_at(conversion->part_fd, body, header->size, offset) : -ENOMEM;
	if (err)
		return err;
	in = (struct scanner){ body, header->size };

	switch (header->type) {
	case CHUNK_LAYOUT:
		conversion->layout = part_layout_scan(&in);
		free(conversion->layout_body);
		conversion->layout_body = take(body);
		return 0;
	case CHUNK_FORMAT:
		return gather_format(conversion, &body, in);
	case CHUNK_PRINTK_FORMATS:
		conversion->printk_formats.len = 0;
		writer_str(&conversion->printk_formats, body);
		return 0;
	case CHUNK_SYMBOLS:
		gather_symbols(conversion, header, body);
		return 0;
	case CHUNK_WATERMARK:
		store_uint(conversion->watermark, scan_uint(&in, 8), 8, false);
		return 0;
	default:
		keep_chunk(conversion, *header, body);
		return gather_for_trace_cmd(conversion, header, in);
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
	const struct format_text *formats = conversion->formats;
	size_t count = 0;

	for (size_t i = 0; i < conversion->nr_formats; i++)
		count += strcmp(formats[i].system, system) == 0;
	put_uint(out, count, 4, conversion->layout.big_endian);
	for (size_t i = 0; i < conversion->nr_formats; i++) {
		if (strcmp(formats[i].system, system) == 0)
			put_text(out, conversion, formats[i].text);
	}
}

static bool starts_system(const struct conversion *conversion, size_t index)
{
	const char *system = conversion->formats[index].system;

	for (size_t i = 0; i < index; i++) {
		if (strcmp(conversion->formats[i].system, system) == 0)
			return false;
	}
	return strcmp(system, "ftrace") != 0;
}

static void put_systems(struct writer *out, const struct conversion *conversion)
{
	size_t count = 0;

	for (size_t i = 0; i < conversion->nr_formats; i++)
		count += starts_system(conversion, i);
	put_uint(out, count, 4, conversion->layout.big_endian);
	for (size_t i = 0; i < conversion->nr_formats; i++) {
		if (!starts_system(conversion, i))
			continue;
		put_string(out, conversion->formats[i].system);
		put_formats(out, conversion, conversion->formats[i].system);
	}
}

static void put_metadata(struct writer *out, const struct conversion *conversion,
			 const char *cmdlines)
{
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
	put_sized(out, conversion, 4, conversion->printk_formats.data,
		  conversion->printk_formats.len);
	put_text(out, conversion, cmdlines);
	put_uint(out, conversion->nr_cpus, 4, layout->big_endian);
	out->err = out->err ?: conversion->kallsyms.err;
}

/* Returns where in @out the offset of the function stream's table belongs. */
static size_t put_options(struct writer *out, struct conversion *conversion)
{
	struct writer instance __cleanup(writer_clear) = {};
	const char *release = writer_string(&conversion->release);
	const char *arch = writer_string(&conversion->arch);
	size_t place = 0;

	put_string(out, DAT_LABEL_OPTIONS);
	put_text_option(out, conversion, DAT_TRACECLOCK, "[%s]\n", conversion->layout.clock);
	if (release && *release && arch && *arch)
		put_text_option(out, conversion, DAT_UNAME, "Linux - %s %s", release, arch);
	writer_bytes(out, conversion->stats.data, conversion->stats.len);
	put_option(out, conversion, DAT_INLAY, &conversion->private_option);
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
	for (size_t i = 0; i < conversion->nr_cpus; i++) {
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
	size_t instance_place, tables;

	put_metadata(&out, conversion, cmdlines);
	instance_place = put_options(&out, conversion);
	tables = out.len;
	/* The first round only finds where the pages start. */
	for (int round = 0; round < 2; round++) {
		out.len = tables;
		offset = start;
		put_cpu_table(&out, conversion, STREAM_GRAPH, &offset);
		if (conversion->has_function_stream && !out.err) {
			store_uint(out.data + instance_place, out.len, 8,
				   conversion->layout.big_endian);
			put_cpu_table(&out, conversion, STREAM_FUNCTION, &offset);
		}
		start = (out.len + page_size - 1) / page_size * page_size;
	}
	writer_repeat(&out, '\0', start - out.len);
	return out.err ?: file_write_all(conversion->dat_fd, out.data, out.len);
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

	for (size_t i = 0; i < conversion->nr_cpus; i++) {
		for (unsigned int stream = 0; !err && stream < NR_STREAMS; stream++)
			err = cpu_pages_flush(&conversion->cpus[i].pages[stream],
					      &conversion->mover);
	}
	return err;
}

/* The tables come first, and only a trial tells how many pages are left after joining. */
static int measure_pages(struct conversion *conversion)
{
	int err;

	conversion->mover.dat_fd = -1;
	err = move_pages(conversion);
	conversion->mover.dat_fd = conversion->dat_fd;
	for (struct cpu_data *cpu = conversion->cpus; cpu < conversion->cpus + conversion->nr_cpus;
	     cpu++) {
		for (unsigned int stream = 0; stream < NR_STREAMS; stream++)
			cpu->size[stream] = cpu->pages[stream].next;
	}
	return err;
}

static int prepare_mover(struct conversion *conversion)
{
	struct record_formats formats __cleanup(record_formats_clear) = {};
	const struct part_layout *layout = &conversion->layout;
	struct page_mover *mover = &conversion->mover;
	int err;

	if (!layout->page_size)
		return -EINVAL;
	err = record_formats_set_page(&formats, layout->header_page, strlen(layout->header_page));
	if (err)
		return err;
	if (layout->page_size <= formats.data_offset || layout->page_size > MAX_SUBBUF_SIZE)
		return -EINVAL;
	mover->layout = (struct subbuf_layout){ layout->page_size, formats.long_size,
						formats.data_offset, layout->big_endian };
	mover->part_fd = conversion->part_fd;
	mover->buffer_size = max(COPY_SIZE, mover->layout.page_size);
	mover->buffer = malloc(mover->buffer_size);
	return mover->buffer ? 0 : -ENOMEM;
}

int dat_write(int part_fd, const char *cmdlines, int dat_fd)
{
	struct conversion conversion __cleanup(conversion_clear) = { part_fd, dat_fd };
	int err;

	writer_str(&conversion.private_option, PART_MAGIC);
	put_uint(&conversion.private_option, PART_FIRST_VERSION, 4, false);
	err = for_each_chunk(&conversion, gather);
	if (err)
		return err;
	err = prepare_mover(&conversion);
	if (err)
		return err;
	err = measure_pages(&conversion);
	if (err)
		return err;
	keep_chunk(&conversion, (struct chunk_header){ CHUNK_WATERMARK, .size = 8 },
		   conversion.watermark);
	err = write_header(&conversion, cmdlines);
	if (err)
		return err;
	return move_pages(&conversion);
}
