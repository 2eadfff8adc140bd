/* SPDX-License-Identifier: GPL-2.0-only */
/* What a trace.dat and a .part both come down to: metadata, and lanes of pages. */
#ifndef INLAY_FORMAT_RECORDING_H
#define INLAY_FORMAT_RECORDING_H

#include <errno.h>

#include "format/kallsyms.h"
#include "format/ringbuf/record_format.h"
#include "trace/info.h"
#include "util/io/decompress.h"

/* From per_cpu/cpuN/stats. */
struct cpu_stats {
	bool known;
	uint64_t kept; /* records that were read, or were there to be read */
	uint64_t overwritten; /* pages mark where */
	uint64_t dropped; /* nothing marks where */
};

/* A task that was there before its first record. */
struct listed_task {
	const char *comm; /* interned */
	int32_t tgid; /* 0 if not known */
	unsigned int used_in; /* the pass over the records in which its pid was last seen */
};

struct recording;

/* How the file hands out its pages. */
struct container_ops {
	/*
	 * Queues more pages, or sets "complete". If @starved, goes on until the watermark moves. A
	 * stream waits up to @timeout_ms for its writer.
	 */
	int (*advance)(struct recording *recording, bool starved, int timeout_ms);
	/* The lanes were reset: start again. May be NULL. */
	void (*rewind)(struct recording *recording);
	void (*free)(struct recording *recording);
};

struct recording {
	const struct container_ops *ops;
	void *container;
	struct trace_info *info;
	int fd;
	uint64_t size; /* of the file, so far */
	bool strict; /* damage is an error */
	bool own; /* inlay made it */
	bool has_retaddr, has_function_stream;

	struct subbuf_layout layout;
	enum compression compression; /* of the pages */
	bool has_time; /* the clock counts nanoseconds, or can be scaled to them */
	uint32_t clock_multiplier, clock_shift; /* 0 if it needs no scaling */
	struct kallsyms names;
	struct map listed_tasks; /* by pid */
	struct arena arena;

	struct lane **lanes;
	size_t nr_lanes, lanes_capacity;
	struct map lanes_by_cpu;
	size_t nr_queued; /* extents, in all lanes */
	uint64_t bytes_read;
	uint64_t watermark; /* every record up to this time is queued */
	bool complete; /* every page is queued */
	bool damage_reported;
	uint64_t samples_start, samples_end; /* the chunks among which its samples and spikes lie */

	struct record_formats formats;
};

/* Works on a duplicate of @fd. A container's reader then fills in the rest, and @info. */
int recording_new(int fd, struct trace_info *info, struct recording **ret);
/* Leaves the container and the lanes to recording_close(). */
void recording_free(struct recording *recording);

/* Returns 0, -ENODATA, unreported, past the end of the file, or an error that it reports. */
int recording_read(const struct recording *recording, void *data, size_t len, uint64_t offset);
/* The same into new memory, with a NUL after the data. */
int recording_load(const struct recording *recording, uint64_t len, uint64_t offset, char **ret);

/* Reports that the metadata at @offset cannot be used. Returns -EINVAL. */
int recording_invalid(const struct recording *recording, uint64_t offset, const char *cause);
/* Reports that the file ends before its first record. Returns -ENODATA. */
int recording_cut_early(const struct recording *recording);
/* Warns, once, of damage that reading can go past, and returns 0. If strict, it is an error. */
int recording_damaged(struct recording *recording, uint64_t offset, const char *cause);

/* These report their errors, as at @offset in the file. */
int recording_set_page_size(struct recording *recording, uint64_t page_size, uint64_t offset);
int recording_set_header_page(struct recording *recording, const char *text, uint64_t offset);
int recording_add_format(struct recording *recording, const char *system, const char *text,
			 size_t len, uint64_t offset);
/* The machine had at least so many. */
int recording_count_cpus(struct recording *recording, uint64_t nr_cpus, uint64_t offset);

void recording_set_clock(struct recording *recording, const char *name);
/* The first name that a pid gets stays. */
int recording_list_task(struct recording *recording, int32_t pid, int32_t tgid, const char *comm);
/* From the text of per_cpu/cpuN/stats. */
struct cpu_stats cpu_stats_parse(const char *text);

#endif
