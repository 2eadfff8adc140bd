// SPDX-License-Identifier: GPL-2.0-only
/*
 * Version 7 keeps its table of CPUs after their pages, so a cut takes the table first. The CPUs
 * follow each other in order, each from a page boundary, and the stats tell which had any records.
 */
#include "format/dat/file.h"

#include "trace/limits.h"
#include "util/log.h"

/* Time never runs backwards on one CPU. */
static uint64_t end_of_plain(struct dat_input *in, uint64_t offset)
{
	uint64_t previous = 0;

	for (;; offset += in->file->page_size) {
		uint64_t time;

		in->offset = offset;
		time = dat_uint(in, 8);
		if (in->err)
			return offset + in->file->page_size;
		if (time < previous)
			return offset;
		previous = time;
	}
}

static uint64_t end_of_compressed(struct dat_input *in, uint64_t offset)
{
	in->offset = offset;
	for (uint32_t left = dat_uint(in, 4); left && !in->err; left--) {
		uint32_t packed_size = dat_uint(in, 4);

		in->offset += 4 + (uint64_t)packed_size;
	}
	return in->offset;
}

static uint32_t next_busy_cpu(const struct dat_file *file, const char *buffer, uint32_t cpu)
{
	const struct cpu_stats *stats;

	while ((stats = dat_find_stats(file, buffer, cpu)) && stats->known && !stats->kept)
		cpu++;
	return cpu;
}

/* Instances are written in the order of their stats. */
static const char *first_unlisted_name(const struct dat_file *file)
{
	for (size_t i = 0; i < file->nr_stats; i++) {
		bool listed = false;

		for (size_t j = 0; j < file->nr_buffers; j++)
			listed |= file->buffers[j].name == file->stats[i].buffer;
		if (!listed)
			return file->stats[i].buffer;
	}
	return "";
}

static uint64_t round_to_page(const struct dat_file *file, uint64_t offset)
{
	return (offset + file->page_size - 1) / file->page_size * file->page_size;
}

int dat_salvage_buffer(struct dat_file *file, uint64_t offset, bool compressed)
{
	struct recording *recording = file->recording;
	struct dat_buffer *buffer = dat_add_buffer(file, first_unlisted_name(file), offset);
	struct dat_input in = { file, offset + 8 };
	uint64_t size = min(dat_uint(&in, 8), recording->size), end = in.offset + size;
	uint32_t nr_cpus = recording->info->nr_cpus ?: MAX_CPUS;
	int err = buffer ? recording_set_page_size(recording, file->page_size, 0) : -ENOMEM;

	if (err)
		return err;
	buffer->compressed = compressed;
	file->cut = true;
	offset = round_to_page(file, in.offset);
	for (uint32_t cpu = 0; !err && !in.err && offset < end; cpu++) {
		uint64_t next = compressed ? end_of_compressed(&in, offset) :
					     end_of_plain(&in, offset);

		cpu = next_busy_cpu(file, buffer->name, cpu);
		if (cpu >= nr_cpus)
			break;
		next = min(next, end);
		err = dat_add_cpu(file, buffer, cpu, (struct page_extent){ offset, next - offset });
		offset = round_to_page(file, next);
	}
	return err || in.err == -ENODATA ? err : in.err;
}
