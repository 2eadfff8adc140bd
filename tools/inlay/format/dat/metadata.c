// SPDX-License-Identifier: GPL-2.0-only
/* Reads the sections and options of a trace.dat, which both versions have in common. */
#include "format/dat/file.h"

#include "trace/facts.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"

#define MAX_NAME_LENGTH 256

static bool read_into(struct dat_input *in, void *data, size_t len)
{
	const char *bytes;

	if (in->err)
		return false;
	if (!in->memory.data) {
		in->err = recording_read(in->file->recording, data, len, in->offset);
		in->offset += len;
	} else if ((bytes = scan_bytes(&in->memory, len))) {
		memcpy(data, bytes, len);
	} else {
		in->err = -ENODATA;
	}
	return !in->err;
}

uint64_t dat_uint(struct dat_input *in, size_t size)
{
	uint8_t bytes[8];

	if (!read_into(in, bytes, size))
		return 0;
	return load_uint(bytes, size, in->file->recording->layout.big_endian);
}

char *dat_bytes(struct dat_input *in, uint64_t len)
{
	char *data __cleanup(memory_release) = NULL;

	if (!in->err && len > (in->memory.data ? in->memory.left : in->file->recording->size))
		in->err = -ENODATA;
	if (in->err)
		return NULL;
	data = malloc(len + 1);
	if (!data) {
		in->err = -ENOMEM;
		return NULL;
	}
	data[len] = '\0';
	return read_into(in, data, len) ? take(data) : NULL;
}

const char *dat_string(struct dat_input *in)
{
	char text[MAX_NAME_LENGTH];
	const char *interned;

	for (size_t i = 0; i < sizeof(text); i++) {
		if (!read_into(in, &text[i], 1))
			return "";
		if (text[i])
			continue;
		interned = intern(text);
		in->err = interned ? 0 : -ENOMEM;
		return interned ?: "";
	}
	in->err = recording_invalid(in->file->recording, in->offset, "a name without an end");
	return "";
}

int dat_invalid(const struct dat_input *in, uint64_t offset, const char *cause)
{
	if (in->err)
		return in->err;
	return recording_invalid(in->file->recording, offset, cause);
}

/* A length of @width bytes, then that much text. */
static char *read_text(struct dat_input *in, size_t width, size_t *len)
{
	uint64_t size = dat_uint(in, width);

	*len = size;
	return dat_bytes(in, size);
}

static int read_header_info(struct dat_input *in)
{
	char *header_page __cleanup(memory_release) = NULL;
	uint64_t offset = in->offset;
	size_t len;

	if (strcmp(dat_string(in), "header_page") != 0)
		return dat_invalid(in, offset, "no header_page");
	header_page = read_text(in, 8, &len);
	if (strcmp(dat_string(in), "header_event") != 0)
		return dat_invalid(in, offset, "no header_event");
	free(read_text(in, 8, &len));
	if (in->err)
		return in->err;
	return recording_set_header_page(in->file->recording, header_page, offset);
}

static int read_formats(struct dat_input *in, const char *system)
{
	for (uint32_t left = dat_uint(in, 4); left && !in->err; left--) {
		uint64_t offset = in->offset;
		size_t len;
		char *text __cleanup(memory_release) = read_text(in, 8, &len);

		if (text)
			in->err = recording_add_format(in->file->recording, system, text, len,
						       offset);
	}
	return in->err;
}

static int read_systems(struct dat_input *in)
{
	for (uint32_t left = dat_uint(in, 4); left && !in->err; left--)
		read_formats(in, dat_string(in));
	return in->err;
}

static int read_printk_formats(struct dat_input *in)
{
	size_t len;
	char *text __cleanup(memory_release) = read_text(in, 4, &len);

	if (in->err)
		return in->err;
	return record_formats_set_printk(&in->file->recording->formats, text, len);
}

int dat_read_section(struct dat_input *in, enum dat_option id)
{
	struct dat_file *file = in->file;
	size_t len;

	switch (id) {
	case DAT_HEADER_INFO:
		return read_header_info(in);
	case DAT_FTRACE_EVENTS:
		return read_formats(in, "ftrace");
	case DAT_EVENT_FORMATS:
		return read_systems(in);
	case DAT_KALLSYMS:
		free(file->kallsyms);
		file->kallsyms = read_text(in, 4, &file->kallsyms_size);
		return in->err;
	case DAT_PRINTK:
		return read_printk_formats(in);
	case DAT_CMDLINES:
		free(file->cmdlines);
		file->cmdlines = read_text(in, 8, &len);
		return in->err;
	default:
		return 0;
	}
}

struct dat_buffer *dat_add_buffer(struct dat_file *file, const char *name, uint64_t offset)
{
	struct dat_buffer buffer = { intern(name), .page_size = file->page_size, .offset = offset };

	if (!buffer.name ||
	    array_reserve(&file->buffers, &file->buffers_capacity, file->nr_buffers + 1))
		return NULL;
	file->buffers[file->nr_buffers] = buffer;
	return &file->buffers[file->nr_buffers++];
}

int dat_add_cpu(struct dat_file *file, struct dat_buffer *buffer, uint64_t cpu,
		struct page_extent extent)
{
	int err = recording_count_cpus(file->recording, cpu + 1, buffer->offset);

	if (err)
		return err;
	if (array_reserve(&buffer->cpus, &buffer->cpus_capacity, buffer->nr_cpus + 1))
		return -ENOMEM;
	buffer->cpus[buffer->nr_cpus++] = (struct dat_cpu){ cpu, extent };
	return 0;
}

static int apply_buffer(struct dat_file *file, struct scanner *body, uint64_t offset)
{
	uint64_t place = scan_uint(body, 8);
	struct dat_buffer *buffer = dat_add_buffer(file, scan_string(body), place);
	int err = 0;

	if (!buffer)
		return -ENOMEM;
	if (file->version == 6)
		return 0;
	buffer->clock = intern(scan_string(body));
	buffer->page_size = scan_uint(body, 4);
	for (uint32_t left = scan_uint(body, 4); left && !err && !body->overrun; left--) {
		uint32_t cpu = scan_uint(body, 4);
		struct page_extent extent = { scan_uint(body, 8) };

		extent.size = scan_uint(body, 8);
		err = dat_add_cpu(file, buffer, cpu, extent);
	}
	if (!err && body->overrun)
		return recording_invalid(file->recording, offset, "a short table of CPUs");
	return err;
}

/* Either "CPU: N" and its stats, or "Buffer: NAME" before those of an instance. */
static int apply_stats(struct dat_file *file, const char *text)
{
	char name[MAX_NAME_LENGTH], cpu[8];

	if (sscanf(text, " Buffer: %255[^\n]", name) == 1) {
		file->stats_buffer = intern(name);
		return file->stats_buffer ? 0 : -ENOMEM;
	}
	if (sscanf(text, "CPU: %7[0-9]", cpu) != 1)
		return 0;
	if (array_reserve(&file->stats, &file->stats_capacity, file->nr_stats + 1))
		return -ENOMEM;
	file->stats[file->nr_stats++] = (struct dat_stats){ file->stats_buffer,
							    strtoul(cpu, NULL, 10),
							    cpu_stats_parse(text) };
	return 0;
}

const struct cpu_stats *dat_find_stats(const struct dat_file *file, const char *buffer,
				       uint32_t cpu)
{
	for (size_t i = 0; i < file->nr_stats; i++) {
		if (file->stats[i].cpu == cpu && file->stats[i].buffer == buffer)
			return &file->stats[i].stats;
	}
	return NULL;
}

static int apply_uname(struct trace_info *info, const char *text)
{
	char release[MAX_NAME_LENGTH], machine[MAX_NAME_LENGTH];

	if (sscanf(text, "%*s %*s %255s %255s", release, machine) != 2)
		return 0;
	info->release = intern(release);
	return info->release ? trace_info_set_fact(info, FACT_ARCH, machine) : -ENOMEM;
}

static int read_option(struct dat_input *in, uint16_t id)
{
	struct dat_file *file = in->file;
	struct recording *recording = file->recording;
	uint64_t offset = in->offset;
	size_t len;
	char *data __cleanup(memory_release) = read_text(in, 4, &len);
	struct scanner body = { data, len, recording->layout.big_endian };

	if (!data)
		return in->err;
	switch (id) {
	case DAT_CPUSTAT:
		return apply_stats(file, data);
	case DAT_BUFFER:
		return apply_buffer(file, &body, offset);
	case DAT_TRACECLOCK:
		file->lists_clocks = true;
		return 0;
	case DAT_UNAME:
		return apply_uname(recording->info, data);
	case DAT_CPUCOUNT:
		return recording_count_cpus(recording, scan_uint(&body, 4), offset);
	case DAT_TSC2NSEC:
		recording->clock_multiplier = scan_uint(&body, 4);
		recording->clock_shift = min(scan_uint(&body, 4), (uint64_t)32);
		return 0;
	case DAT_INLAY:
		if (len < PART_SIGNATURE_SIZE || memcmp(data, PART_MAGIC, PART_MAGIC_SIZE) != 0)
			return 0;
		free(file->inlay_option);
		file->inlay_option = take(data);
		file->inlay_option_size = len;
		file->inlay_option_offset = offset + 4; /* past its size */
		return 0;
	default:
		return 0;
	}
}

int dat_read_options(struct dat_input *in)
{
	for (uint16_t id; (id = dat_uint(in, 2)) != DAT_DONE;) {
		int err = read_option(in, id);

		if (err)
			return err;
	}
	return in->err;
}

void dat_file_clear(struct dat_file *file)
{
	for (size_t i = 0; i < file->nr_buffers; i++)
		free(file->buffers[i].cpus);
	free(file->buffers);
	free(file->stats);
	free(file->kallsyms);
	free(file->cmdlines);
	free(file->inlay_option);
}
