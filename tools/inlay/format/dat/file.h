/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace.dat while its metadata is being read: what file.c, metadata.c and salvage.c share. */
#ifndef INLAY_FORMAT_DAT_FILE_H
#define INLAY_FORMAT_DAT_FILE_H

#include "format/dat/dat.h"
#include "format/lane.h"

struct dat_cpu {
	uint32_t cpu;
	struct page_extent extent;
};

/* The pages of one tracing instance. */
struct dat_buffer {
	const char *name; /* interned; "" for the top level */
	const char *clock; /* interned; NULL if not known */
	uint32_t page_size;
	uint64_t offset; /* of its table of CPUs, or of its section */
	bool compressed;
	struct dat_cpu *cpus;
	size_t nr_cpus, cpus_capacity;
};

struct dat_stats {
	const char *buffer; /* interned */
	uint32_t cpu;
	struct cpu_stats stats;
};

struct dat_file {
	struct recording *recording;
	unsigned int version;
	uint32_t page_size;
	enum compression compression;

	struct dat_buffer *buffers;
	size_t nr_buffers, buffers_capacity;
	struct dat_stats *stats;
	size_t nr_stats, stats_capacity;
	const char *stats_buffer; /* whose stats come next */
	bool lists_clocks; /* in version 6, each table of CPUs is followed by its clock */
	bool cut; /* the file ends too early */

	char *kallsyms, *cmdlines, *inlay_option;
	size_t kallsyms_size, inlay_option_size;
	uint64_t inlay_option_offset;
};

/* Where the metadata is read from: the file, or a section that was unpacked into memory. */
struct dat_input {
	struct dat_file *file;
	uint64_t offset; /* in the file; of the section, if that is in memory */
	struct scanner memory; /* if its data is not NULL */
	int err; /* the first; -ENODATA, unreported, at the end of the data */
};

/* After an error these give 0, NULL and "". */
uint64_t dat_uint(struct dat_input *in, size_t size);
/* With a NUL after it. The caller frees it. */
char *dat_bytes(struct dat_input *in, uint64_t len);
/* Interned. */
const char *dat_string(struct dat_input *in);

/* Reports that the data at @offset is wrong, unless the cause is an earlier error, which it returns. */
int dat_invalid(const struct dat_input *in, uint64_t offset, const char *cause);

/* Each of these reports its errors, but for -ENODATA. */

/* What version 7 has in section @id, from DAT_HEADER_INFO to DAT_CMDLINES. */
int dat_read_section(struct dat_input *in, enum dat_option id);
/* The options at @in, up to DAT_DONE. */
int dat_read_options(struct dat_input *in);
/* The result is valid until the next buffer is added. NULL if out of memory. */
struct dat_buffer *dat_add_buffer(struct dat_file *file, const char *name, uint64_t offset);
int dat_add_cpu(struct dat_file *file, struct dat_buffer *buffer, uint64_t cpu,
		struct page_extent extent);
/* NULL if the file has none. */
const struct cpu_stats *dat_find_stats(const struct dat_file *file, const char *buffer,
				       uint32_t cpu);

/* Reads all of the metadata, of either version. */
int dat_file_read(struct dat_file *file);
void dat_file_clear(struct dat_file *file);

/* Finds the CPUs' pages in the section at @offset, whose table was cut off the file. */
int dat_salvage_buffer(struct dat_file *file, uint64_t offset, bool compressed);

#define DAT_SECTION_HEADER_SIZE 16

#endif
