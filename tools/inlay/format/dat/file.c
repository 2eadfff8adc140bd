// SPDX-License-Identifier: GPL-2.0-only
/* Finds the sections of a trace.dat. Version 6 has them in a fixed order, version 7 with headers. */
#include "format/dat/file.h"

#include "util/containers/intern.h"
#include "util/log.h"

#define SECTION_COMPRESSED 1
#define MAX_SECTION_SIZE (512U << 20)

static bool read_label(struct dat_input *in, const char *label)
{
	uint64_t offset = in->offset;
	char *text __cleanup(memory_release) = dat_bytes(in, DAT_LABEL_SIZE);

	if (text && memcmp(text, label, DAT_LABEL_SIZE) == 0)
		return true;
	in->offset = offset;
	return false;
}

/* Of text such as "local [mono] boot". */
static const char *read_chosen_clock(struct dat_input *in)
{
	char *text __cleanup(memory_release) = dat_bytes(in, dat_uint(in, 8));
	const char *name = text ? strchr(text, '[') : NULL;

	return name ? intern_bytes(name + 1, strcspn(name + 1, "]")) : NULL;
}

static int read_cpu_table(struct dat_file *file, struct dat_buffer *buffer, uint32_t nr_cpus)
{
	struct dat_input in = { file, buffer->offset };

	if (read_label(&in, DAT_LABEL_LATENCY))
		return log_fail(-EINVAL,
				"%s: holds the text of a latency tracer, and no records\n"
				"record with: trace-cmd record -p function_graph",
				file->recording->info->name);
	if (!read_label(&in, DAT_LABEL_FLYRECORD))
		return dat_invalid(&in, in.offset, "no table of CPUs");
	for (uint32_t cpu = 0; cpu < nr_cpus && !in.err; cpu++) {
		struct page_extent extent = { dat_uint(&in, 8) };

		extent.size = dat_uint(&in, 8);
		if (!in.err)
			in.err = dat_add_cpu(file, buffer, cpu, extent);
	}
	if (file->lists_clocks)
		buffer->clock = read_chosen_clock(&in);
	return in.err;
}

static int read_version6(struct dat_input *in)
{
	struct dat_file *file = in->file;
	uint32_t nr_cpus;
	int err = 0;

	for (int id = DAT_HEADER_INFO; !err && id <= DAT_CMDLINES; id++)
		err = dat_read_section(in, id);
	if (err)
		return err;
	nr_cpus = dat_uint(in, 4);
	err = recording_count_cpus(file->recording, nr_cpus, in->offset);
	if (err)
		return err;
	if (!dat_add_buffer(file, "", 0))
		return -ENOMEM;
	err = read_label(in, DAT_LABEL_OPTIONS) ? dat_read_options(in) : in->err;
	if (err)
		return err;

	file->buffers[0].offset = in->offset;
	for (size_t i = 0; !err && i < file->nr_buffers; i++) {
		err = read_cpu_table(file, &file->buffers[i], nr_cpus);
		/* trace-cmd puts an instance's table after the pages of those before it. */
		if (err == -ENODATA && i) {
			file->cut = true;
			return 0;
		}
	}
	return err;
}

static int unpack_section(struct dat_input *in, char **ret)
{
	struct recording *recording = in->file->recording;
	uint64_t offset = in->offset;
	uint32_t packed_size = dat_uint(in, 4);
	uint32_t size = dat_uint(in, 4);
	char *packed __cleanup(memory_release) = dat_bytes(in, packed_size);
	int err;

	if (!packed)
		return in->err;
	if (size > MAX_SECTION_SIZE || !in->file->compression)
		return recording_invalid(recording, offset, "an impossible compressed section");
	*ret = malloc(size + 1);
	if (!*ret)
		return -ENOMEM;
	err = decompress_buffer(in->file->compression, packed, packed_size, *ret, size);
	if (err == -EBADMSG)
		return recording_invalid(recording, offset, "a section that does not unpack");
	in->offset = offset;
	in->memory = (struct scanner){ *ret, size };
	return err;
}

static int read_section(struct dat_input in, uint16_t id, bool compressed)
{
	char *unpacked __cleanup(memory_release) = NULL;
	int err;

	if (id != DAT_DONE && (id < DAT_HEADER_INFO || id > DAT_CMDLINES))
		return 0;
	err = compressed ? unpack_section(&in, &unpacked) : 0;
	if (err)
		return err;
	err = id == DAT_DONE ? dat_read_options(&in) : dat_read_section(&in, id);
	if (err == -ENODATA && compressed)
		return recording_invalid(in.file->recording, in.offset,
					 "a section that is too short");
	return err;
}

/* The section of a buffer says whether its pages are compressed. */
static int read_buffer_flags(struct dat_file *file, struct dat_buffer *buffer)
{
	struct dat_input in = { file, buffer->offset };
	uint16_t id = dat_uint(&in, 2);

	buffer->compressed = dat_uint(&in, 2) & SECTION_COMPRESSED && file->compression;
	if (!in.err && id != DAT_BUFFER)
		return recording_invalid(file->recording, buffer->offset, "no section of pages");
	return in.err;
}

static int read_compression(struct dat_input *in)
{
	struct dat_file *file = in->file;
	struct converter *converter __cleanup(converter_release) = NULL;
	const char *name = dat_string(in);
	int err;

	dat_string(in); /* its version */
	if (in->err || strcmp(name, "none") == 0)
		return in->err;
	if (strcmp(name, "zstd") == 0)
		file->compression = COMPRESSION_ZSTD;
	else if (strcmp(name, "zlib") == 0)
		file->compression = COMPRESSION_GZIP;
	err = file->compression ? decompress_converter_new(file->compression, &converter) :
				  -EOPNOTSUPP;
	if (err != -EOPNOTSUPP)
		return err;
	return log_fail(err,
			"%s: compressed with %s, which this build of inlay cannot read\n"
			"unpack it with: trace-cmd convert --compression none",
			file->recording->info->name, name);
}

/*
 * Sections follow each other without gaps, so walking them finds all that the options point to,
 * and still works when the last options were cut off.
 */
static int read_version7(struct dat_input *in)
{
	struct dat_file *file = in->file;
	uint64_t file_size = file->recording->size;
	uint64_t unlisted = 0; /* a section of pages whose option has not come yet */
	bool unlisted_compressed = false;
	int err = read_compression(in);

	if (err)
		return err;
	dat_uint(in, 8); /* the offset of the first options */
	while (!err && !in->err && in->offset < file_size) {
		uint16_t id = dat_uint(in, 2);
		bool compressed = dat_uint(in, 2) & SECTION_COMPRESSED;
		uint64_t size;

		dat_uint(in, 4); /* its description */
		size = dat_uint(in, 8);
		if (in->err)
			break;
		if (id == DAT_BUFFER && size) {
			unlisted = in->offset - DAT_SECTION_HEADER_SIZE;
			unlisted_compressed = compressed && file->compression;
		}
		err = read_section(*in, id, compressed);
		in->offset += min(size, file_size);
	}
	if (!err)
		err = in->err;
	if (err && err != -ENODATA)
		return err;
	file->cut = err || in->offset > file_size;

	for (size_t i = 0; i < file->nr_buffers; i++) {
		if (file->buffers[i].offset == unlisted)
			unlisted = 0;
		err = read_buffer_flags(file, &file->buffers[i]);
		if (err)
			return err;
	}
	if (unlisted)
		return dat_salvage_buffer(file, unlisted, unlisted_compressed);
	return file->nr_buffers ? 0 : -ENODATA;
}

int dat_file_read(struct dat_file *file)
{
	struct recording *recording = file->recording;
	struct dat_input in = { file, DAT_MAGIC_SIZE };
	const char *version = dat_string(&in);

	recording->layout.big_endian = dat_uint(&in, 1);
	dat_uint(&in, 1); /* the size of trace-cmd's own long */
	file->page_size = dat_uint(&in, 4);
	file->stats_buffer = intern("");
	if (in.err)
		return in.err;
	if (!file->stats_buffer)
		return -ENOMEM;

	file->version = strcmp(version, "6") == 0 ? 6 : strcmp(version, "7") == 0 ? 7 : 0;
	if (file->version == 6)
		return read_version6(&in);
	if (file->version != 7)
		return log_fail(-EPROTONOSUPPORT,
				"%s: a trace.dat of version %s; inlay reads versions 6 and 7\n"
				"convert it with: trace-cmd convert --file-version 7",
				recording->info->name, version);
	return read_version7(&in);
}
