/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What each type of chunk holds, written and read. Write the layout, the formats, the symbols, the
 * info and the tasks first, then part_write_start(), then the pages. All but the layout and the
 * formats may also come later. No string need be interned. Writing fails as in writer.h.
 */
#ifndef INLAY_FORMAT_PART_CHUNKS_H
#define INLAY_FORMAT_PART_CHUNKS_H

#include "format/part/writer.h"
#include "format/recording.h"

/* What a CHUNK_LAYOUT holds. */
struct part_layout {
	bool big_endian;
	uint32_t page_size; /* of a sub-buffer, header included; the same in both streams */
	const char *clock; /* the name of the trace_clock, the same in both streams */
	const char *header_page, *header_event; /* the files in events/ */
};

/* The strings point into @body. */
struct part_layout part_layout_scan(struct scanner *body);

/* What comes before the text of a CHUNK_SYMBOLS. */
struct part_symbols {
	uint32_t kind; /* enum symbol_list */
	uint64_t since_ns;
};

struct part_symbols part_symbols_scan(struct scanner *body);

int part_write_layout(struct part_writer *part, const struct part_layout *layout);

/*
 * The text of events/SYSTEM/NAME/format, for each kind of record that may occur. Besides the ftrace
 * system, readers act on task_newtask, task_rename, sched_switch, sched_process_fork and
 * sched_process_exec in the graph stream, and show no event of the sched, task or module systems.
 */
int part_write_format(struct part_writer *part, const char *system, const char *format);
/* The text of printk_formats, without which trace_printk() cannot be shown. */
int part_write_printk_formats(struct part_writer *part, const char *text);

/*
 * Names for the records from @since_ns on, which is 0 at first. For a module that was loaded during
 * the run, write all of its lines, with a time before it was loaded, and before any watermark past
 * that time: they replace what was known of those addresses.
 */
int part_write_symbols(struct part_writer *part, enum symbol_list kind, uint64_t since_ns,
		       const char *text, size_t len);

/*
 * The CPUs, release, build ID, _stext, modules, cost, facts and stored symbols, as far as they are
 * set. Of the content, what the formats cannot tell: TRACE_HAS_SWITCHES, TRACE_HAS_ARGS,
 * TRACE_NO_SLEEP_TIME, TRACE_FILTERED and TRACE_SAMPLES_ONLY. call_sites is RETADDR if the graph's
 * entries have return addresses, whether there is a function stream or not; else FUNCTION if there is one.
 */
int part_write_info(struct part_writer *part, const struct trace_info *info);
/* These add to the info, or replace a part of it. */
int part_write_module(struct part_writer *part, const struct module_info *module);
int part_write_fact(struct part_writer *part, const char *key, const char *value);
int part_write_cost(struct part_writer *part, const struct tracer_cost *cost);
int part_write_stored_symbols(struct part_writer *part, const void *data, size_t len);

/* A task that existed before tracing began. Tasks made later are known from their events. */
struct part_task {
	int32_t pid, tgid; /* a tgid of 0 is not known */
	char comm[TASK_COMM_SIZE];
};

int part_write_tasks(struct part_writer *part, const struct part_task *tasks, size_t count);

/* Ends the metadata: a reader that follows the stream returns from opening it here. */
int part_write_start(struct part_writer *part);

/* Sub-buffers of one CPU, in the order they were read. The last may lack its final zeros. */
int part_write_pages(struct part_writer *part, enum part_stream stream, unsigned int cpu,
		     const void *pages, size_t len);

/*
 * Every record of either stream up to @time_ns, on the trace's clock, is written. A reader that
 * follows the stream gives out no record before a watermark, or the end, has passed it.
 */
int part_write_watermark(struct part_writer *part, uint64_t time_ns);

/*
 * The text of per_cpu/cpuN/stats, read after the CPU's last page; its counters must have started at
 * zero. Records that it counts and the pages lack are lost: overwritten, dropped, left in the
 * buffer, or read and not written.
 */
int part_write_stats(struct part_writer *part, enum part_stream stream, unsigned int cpu,
		     const char *text);

/* How the samples were taken. A later one replaces an earlier one. Samples may follow the end. */
int part_write_sampling(struct part_writer *part, const struct sampling *sampling);

/* No more pages will come, and none is missing that the stats do not count. Info may follow. */
int part_write_end(struct part_writer *part);

/* Checks the version in the PART_SIGNATURE_SIZE bytes at @signature. Reports its errors. */
int part_check_version(const struct recording *recording, const char *signature);

/* Applies a chunk other than pages, which lies at @offset in the file. Reports its errors. */
int part_apply_chunk(struct recording *recording, const struct chunk_header *header,
		     const char *body, uint64_t offset);
/* The same for a CHUNK_SYMBOLS, whose @body it takes and frees, as it may be large. */
int part_apply_symbols(struct recording *recording, char *body, size_t size, uint64_t offset);

/* The stream has no CHUNK_END: any CPU may lack the records after the last watermark. */
int part_mark_cut(struct recording *recording);

#endif
