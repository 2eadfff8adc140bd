/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Appends to a .part stream, which is readable up to a cut at any byte. Write the layout, the
 * formats, the symbols, the info and the tasks first, then part_write_start(), then the pages. All
 * but the layout and the formats may also come later.
 *
 * Any thread may call any of these, and no string need be interned. They return 0 or a negative
 * errno, and report nothing. A chunk that fails is taken back, so a smaller one may still fit.
 */
#ifndef INLAY_FORMAT_PART_WRITER_H
#define INLAY_FORMAT_PART_WRITER_H

#include "format/part/part.h"
#include "trace/info.h"

struct part_writer;

/* @fd is an empty regular file, not opened with O_APPEND, and remains the caller's. */
int part_writer_new(int fd, struct part_writer **ret);
/* The same for a stream of whole chunks that another writer has finished with. */
int part_writer_resume(int fd, struct part_writer **ret);
/* Accepts NULL. */
void part_writer_free(struct part_writer *part);
DEFINE_RELEASE(part_writer_release, struct part_writer *, part_writer_free)

/* The length of the whole chunks written so far. Never waits. */
uint64_t part_writer_size(const struct part_writer *part);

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
 * TRACE_NO_SLEEP_TIME and TRACE_FILTERED. call_sites is RETADDR if the graph's entries have return
 * addresses, whether there is a function stream or not; else FUNCTION if there is one.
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

/* No more pages will come, and none is missing that the stats do not count. Info may follow. */
int part_write_end(struct part_writer *part);

#endif
