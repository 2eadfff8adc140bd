// SPDX-License-Identifier: GPL-2.0-only
#include "support/synth.h"

#include <inttypes.h>
#include <sched.h>

#include "format/ringbuf/subbuf.h"
#include "support/tap.h"

#define CHUNK_PAGES_AT_ONCE 16
#define DELTA_BITS 27
#define MAX_RECORD 256

enum synth_event {
	ENTRY,
	RETADDR_ENTRY,
	EXIT,
	FUNCTION,
	PRINT,
	SWITCH,
	NEW_TASK,
	RENAME,
	EXEC,
	SAMPLE,
	NR_EVENTS
};

/* A size of LONG is that of the kernel's long, and 0 is an array without an end. */
#define LONG (-1)

struct synth_field {
	const char *declaration;
	int size;
	int value; /* which of a record's values it holds */
};

struct synth_format {
	const char *system, *name, *print;
	struct synth_field fields[7];
};

/* clang-format off */
#define FUNC { "unsigned long func", LONG, 0 }
#define CALLTIME { "unsigned long long calltime", 8, 2 }
#define RETTIME { "unsigned long long rettime", 8, 3 }
#define ARGS { "unsigned long args[]", 0, 3 }
#define FUNC_PRINT "\"%ps\", (void *)REC->func"

static const struct synth_format formats[][NR_EVENTS] = {
	[SYNTH_LINUX_7_3] = {
		[ENTRY] = { "ftrace", "funcgraph_entry", FUNC_PRINT,
			{ FUNC, { "unsigned long depth", LONG, 1 }, ARGS } },
		[RETADDR_ENTRY] = { "ftrace", "fgraph_retaddr_entry", FUNC_PRINT,
			{ FUNC, { "unsigned long depth", LONG, 1 }, { "unsigned long retaddr", LONG, 2 }, ARGS } },
		[EXIT] = { "ftrace", "funcgraph_exit", FUNC_PRINT,
			{ FUNC, { "unsigned long retval", LONG, 4 }, { "unsigned int depth", 4, 1 },
			  { "unsigned int overrun", 4, 5 }, CALLTIME, RETTIME } },
		[FUNCTION] = { "ftrace", "function", "\"%ps\", (void *)REC->ip",
			{ { "unsigned long ip", LONG, 0 }, { "unsigned long parent_ip", LONG, 1 } } },
		[PRINT] = { "ftrace", "print", "\"%s\", REC->buf",
			{ { "unsigned long ip", LONG, 1 }, { "char buf[]", 0, 0 } } },
		[SWITCH] = { "sched", "sched_switch", "\"next_pid=%d\", REC->next_pid",
			{ { "char prev_comm[16]", 16, 0 }, { "pid_t prev_pid", 4, 1 }, { "long prev_state", LONG, 2 },
			  { "char next_comm[16]", 16, 3 }, { "pid_t next_pid", 4, 4 } } },
		[NEW_TASK] = { "task", "task_newtask", "\"pid=%d\", REC->pid",
			{ { "pid_t pid", 4, 0 }, { "char comm[16]", 16, 1 }, { "unsigned long clone_flags", LONG, 2 } } },
		[RENAME] = { "task", "task_rename", "\"newcomm=%s\", REC->newcomm",
			{ { "pid_t pid", 4, 0 }, { "char oldcomm[16]", 16, 1 }, { "char newcomm[16]", 16, 2 } } },
		[EXEC] = { "sched", "sched_process_exec", "\"pid=%d\", REC->pid",
			{ { "pid_t pid", 4, 0 }, { "pid_t old_pid", 4, 1 } } },
		[SAMPLE] = { "demo", "sample", "\"ratio=%u\", 100 / REC->divisor", { { "u32 divisor", 4, 0 } } },
	},
	[SYNTH_LINUX_6_13] = {
		[RETADDR_ENTRY] = { "ftrace", "fgraph_retaddr_entry", FUNC_PRINT,
			{ FUNC, { "int depth", 4, 1 }, { "unsigned long retaddr", LONG, 2 } } },
		[RENAME] = { "task", "task_rename", "\"newcomm=%s\", REC->newcomm",
			{ { "char oldcomm[16]", 16, 1 }, { "char newcomm[16]", 16, 2 } } },
	},
	[SYNTH_LINUX_4_14] = {
		[ENTRY] = { "ftrace", "funcgraph_entry", FUNC_PRINT, { FUNC, { "int depth", 4, 1 } } },
		[EXIT] = { "ftrace", "funcgraph_exit", FUNC_PRINT,
			{ FUNC, CALLTIME, RETTIME, { "unsigned long overrun", LONG, 5 }, { "int depth", 4, 1 } } },
	},
};
/* clang-format on */

/* A number, or else bytes. */
struct value {
	uint64_t number;
	const void *bytes;
	size_t len;
};

struct synth_buffer {
	struct writer pages; /* the last one is being filled, if "open" */
	bool open;
	size_t used; /* of its data */
	uint64_t time;
	uint32_t missed_flags;
	uint64_t nr_missed;
	uint64_t nr_read, nr_overrun, nr_dropped, nr_unread;
};

struct synth_cpu {
	struct synth_buffer buffers[NR_STREAMS];
};

static void check(int err)
{
	if (err) {
		fprintf(stderr, "cannot write a synthetic recording: %s\n", strerror(-err));
		abort();
	}
}

static size_t long_size(const struct synth *synth)
{
	return synth->kernel.is_32bit ? 4 : 8;
}

static size_t data_offset(const struct synth *synth)
{
	return 8 + long_size(synth);
}

static size_t field_size(const struct synth *synth, const struct synth_field *field)
{
	return field->size == LONG ? long_size(synth) : (size_t)field->size;
}

static const struct synth_format *format_of(const struct synth *synth, enum synth_event event)
{
	const struct synth_format *format = &formats[synth->kernel.era][event];

	return format->name ? format : &formats[SYNTH_LINUX_7_3][event];
}

static unsigned int id_of(const struct synth *synth, enum synth_event event)
{
	return synth->kernel.era == SYNTH_LINUX_4_14 ? 300 - event : 1 + event;
}

static bool has_retaddr(const struct synth *synth)
{
	return synth->kernel.era != SYNTH_LINUX_4_14;
}

uint64_t synth_addr(const struct synth *synth, unsigned int func, unsigned int offset)
{
	return (synth->kernel.is_32bit ? 0xc1000000 : 0xffffffff81000000) +
	       (func + 1) * SYNTH_FUNC_SIZE + offset;
}

static void write_format(struct synth *synth, enum synth_event event)
{
	const struct synth_format *format = format_of(synth, event);
	struct writer text __cleanup(writer_clear) = {};
	size_t offset = 8;

	writer_printf(&text,
		      "name: %s\nID: %u\nformat:\n"
		      "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		      "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
		      "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
		      "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
		      format->name, id_of(synth, event));
	for (const struct synth_field *field = format->fields; field->declaration; field++) {
		writer_printf(&text, "\tfield:%s;\toffset:%zu;\tsize:%zu;\tsigned:0;\n",
			      field->declaration, offset, field_size(synth, field));
		offset += field_size(synth, field);
	}
	writer_printf(&text, "\nprint fmt: %s\n", format->print);
	check(part_write_format(synth->part, format->system, writer_string(&text)));
}

static void write_layout(struct synth *synth)
{
	struct writer text __cleanup(writer_clear) = {};

	writer_printf(&text,
		      "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		      "\tfield: local_t commit;\toffset:8;\tsize:%zu;\tsigned:1;\n"
		      "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		      "\tfield: char data;\toffset:%zu;\tsize:%zu;\tsigned:1;\n",
		      long_size(synth), data_offset(synth),
		      synth->kernel.page_size - data_offset(synth));
	check(part_write_layout(synth->part,
				&(struct part_layout){
					synth->kernel.big_endian, synth->kernel.page_size, "mono",
					writer_string(&text), "# compressed entry header\n" }));
}

static void write_symbols(struct synth *synth)
{
	struct writer text __cleanup(writer_clear) = {};
	bool hidden = synth->kernel.hidden_symbols;
	int width = long_size(synth) * 2;

	if (!hidden)
		writer_printf(&text, "%0*" PRIx64 " T _stext\n", width,
			      synth_addr(synth, 0, 0) - SYNTH_FUNC_SIZE);
	for (unsigned int i = 0; i < SYNTH_NR_FUNCS; i++)
		writer_printf(&text, "%0*" PRIx64 " %sf%u\n", width,
			      synth_addr(synth, i, hidden ? 4 : 0), hidden ? "" : "t ", i);
	if (!hidden)
		writer_printf(&text, "%0*" PRIx64 " T return_to_handler\n%0*" PRIx64 " T _etext\n",
			      width, synth_addr(synth, SYNTH_RETURN_TO_HANDLER, 0), width,
			      synth_addr(synth, SYNTH_RETURN_TO_HANDLER + 1, 0));
	check(part_write_symbols(synth->part, hidden ? SYMBOLS_EXACT : SYMBOLS_COMPLETE, 0,
				 text.data, text.len));
}

void synth_start(struct synth *synth, const struct synth_kernel *kernel, int fd)
{
	struct trace_info info = { .release = "0.0-synthetic", .build_id = "5a5a5a5a" };

	*synth = (struct synth){ *kernel, .pid = 1, .now = 1000, .tick = 10 };
	synth->kernel.nr_cpus = kernel->nr_cpus ?: 1;
	synth->kernel.page_size = kernel->page_size ?: 4096;
	synth->cpus = must(calloc(synth->kernel.nr_cpus, sizeof(*synth->cpus)));
	check(part_writer_new(fd, &synth->part));

	write_layout(synth);
	for (int event = 0; event < NR_EVENTS; event++) {
		if (event != RETADDR_ENTRY || has_retaddr(synth))
			write_format(synth, event);
	}
	write_symbols(synth);
	info.nr_cpus = synth->kernel.nr_cpus;
	info.content = TRACE_HAS_SWITCHES;
	if (has_retaddr(synth) || kernel->function_stream)
		info.call_sites = has_retaddr(synth) ? CALL_SITES_RETADDR : CALL_SITES_FUNCTION;
	check(part_write_info(synth->part, &info));
	check(part_write_tasks(synth->part, &(struct part_task){ 1, 1, "init" }, 1));
	check(part_write_start(synth->part));
}

static char *last_page(const struct synth *synth, const struct synth_buffer *buffer)
{
	return buffer->pages.data + buffer->pages.len - synth->kernel.page_size;
}

static void close_page(struct synth *synth, struct synth_buffer *buffer)
{
	/* The kernel adds the flag as a negative int. */
	int64_t commit = buffer->used + (int64_t)(int32_t)buffer->missed_flags;
	bool big_endian = synth->kernel.big_endian;

	if (!buffer->open)
		return;
	store_uint(last_page(synth, buffer) + 8, commit, long_size(synth), big_endian);
	if (buffer->missed_flags & BIT(30))
		store_uint(last_page(synth, buffer) + data_offset(synth) + buffer->used,
			   buffer->nr_missed, long_size(synth), big_endian);
	buffer->missed_flags = buffer->nr_missed = 0;
	buffer->open = false;
}

static void write_pages(struct synth *synth, enum part_stream stream, unsigned int cpu)
{
	struct synth_buffer *buffer = &synth->cpus[cpu].buffers[stream];

	close_page(synth, buffer);
	for (size_t done = 0; done < buffer->pages.len;) {
		const char *chunk = buffer->pages.data + done;
		size_t len = buffer->pages.len - done, stored = len;

		if (synth->kernel.read_interval)
			len = subbuf_next_chunk(chunk, len, synth->kernel.page_size, &stored);
		check(part_write_pages(synth->part, stream, cpu, chunk, stored));
		done += len;
	}
	buffer->pages.len = 0;
}

static void open_page(struct synth *synth, enum part_stream stream)
{
	struct synth_buffer *buffer = &synth->cpus[synth->cpu].buffers[stream];

	close_page(synth, buffer);
	if (buffer->pages.len >= CHUNK_PAGES_AT_ONCE * synth->kernel.page_size)
		write_pages(synth, stream, synth->cpu);
	writer_repeat(&buffer->pages, '\0', synth->kernel.page_size);
	check(buffer->pages.err);
	store_uint(last_page(synth, buffer), synth->now, 8, synth->kernel.big_endian);
	buffer->time = synth->now;
	buffer->used = 0;
	buffer->open = true;
}

static char *take_room(struct synth *synth, struct synth_buffer *buffer, size_t size)
{
	buffer->used += size;
	return last_page(synth, buffer) + data_offset(synth) + buffer->used - size;
}

static void put_word(struct synth *synth, struct synth_buffer *buffer, uint32_t word)
{
	store_uint(take_room(synth, buffer, 4), word, 4, synth->kernel.big_endian);
}

static void put_header(struct synth *synth, struct synth_buffer *buffer, uint32_t type_len,
		       uint64_t delta)
{
	delta &= BIT(DELTA_BITS) - 1;
	put_word(synth, buffer,
		 synth->kernel.big_endian ? type_len << DELTA_BITS | delta : delta << 5 | type_len);
}

static void put_record(struct synth *synth, enum part_stream stream, const char *data, size_t size)
{
	struct synth_buffer *buffer = &synth->cpus[synth->cpu].buffers[stream];
	uint64_t delta;

	/* Room for a time stamp, the long form of the header, and a count of lost records. */
	if (!buffer->open ||
	    data_offset(synth) + buffer->used + size + 24 > synth->kernel.page_size)
		open_page(synth, stream);
	delta = synth->now - buffer->time;
	if (delta >> DELTA_BITS) {
		bool absolute = synth->kernel.era == SYNTH_LINUX_7_3;
		uint64_t stamp = absolute ? synth->now : delta;

		put_header(synth, buffer, absolute ? 31 : 30, stamp);
		put_word(synth, buffer, stamp >> DELTA_BITS);
		delta = 0;
	}
	put_header(synth, buffer, size <= 28 * 4 ? size / 4 : 0, delta);
	if (size > 28 * 4)
		put_word(synth, buffer, size + 4);
	memcpy(take_room(synth, buffer, size), data, size);
	buffer->time = synth->now;
	buffer->nr_read++;
	synth->now += synth->tick;
	if (synth->kernel.read_interval && buffer->nr_read % synth->kernel.read_interval == 0)
		write_pages(synth, stream, synth->cpu);
}

static void record(struct synth *synth, enum synth_event event, const struct value *values)
{
	bool big_endian = synth->kernel.big_endian;
	char data[MAX_RECORD] = { [2] = synth->flags };
	size_t size = 8;

	store_uint(data, id_of(synth, event), 2, big_endian);
	store_uint(data + 4, synth->pid, 4, big_endian);
	for (const struct synth_field *field = format_of(synth, event)->fields; field->declaration;
	     field++) {
		const struct value *value = &values[field->value];

		if (value->bytes)
			memcpy(data + size, value->bytes, value->len);
		else
			store_uint(data + size, value->number, field_size(synth, field),
				   big_endian);
		size += field_size(synth, field) ?: value->len;
	}
	put_record(synth, event == FUNCTION ? STREAM_FUNCTION : STREAM_GRAPH, data,
		   (size + 3) & ~3);
}

static struct value text(const char *string)
{
	return (struct value){ .bytes = string, .len = strlen(string) + 1 };
}

void synth_entry(struct synth *synth, int depth, uint64_t func, uint64_t retaddr)
{
	char args[6 * 8];

	for (size_t i = 0; i < 6; i++)
		store_uint(args + i * long_size(synth), i + 1, long_size(synth),
			   synth->kernel.big_endian);
	record(synth, has_retaddr(synth) ? RETADDR_ENTRY : ENTRY,
	       (struct value[]){ { func },
				 { depth },
				 { retaddr },
				 { 0, args, synth->kernel.args ? 6 * long_size(synth) : 0 } });
}

void synth_exit(struct synth *synth, int depth, uint64_t func, uint64_t duration, uint64_t retval)
{
	record(synth, EXIT,
	       (struct value[]){ { func },
				 { depth },
				 { synth->now - duration },
				 { synth->now },
				 { retval },
				 {} });
}

void synth_function(struct synth *synth, uint64_t func, uint64_t parent)
{
	record(synth, FUNCTION, (struct value[]){ { func }, { parent } });
}

void synth_marker(struct synth *synth, const char *marker)
{
	record(synth, PRINT, (struct value[]){ text(marker), {} });
}

void synth_sample(struct synth *synth, uint32_t divisor)
{
	record(synth, SAMPLE, &(struct value){ divisor });
}

void synth_switch(struct synth *synth, const char *comm, uint64_t state, int32_t pid,
		  const char *next_comm)
{
	record(synth, SWITCH,
	       (struct value[]){ text(comm), { synth->pid }, { state }, text(next_comm), { pid } });
	synth->pid = pid;
}

void synth_new_task(struct synth *synth, int32_t pid, const char *comm, bool thread)
{
	record(synth, NEW_TASK,
	       (struct value[]){ { pid }, text(comm), { thread ? CLONE_THREAD : 0 } });
}

void synth_rename(struct synth *synth, const char *old, const char *comm)
{
	record(synth, RENAME, (struct value[]){ { synth->pid }, text(old), text(comm) });
}

void synth_exec(struct synth *synth, int32_t old_pid)
{
	record(synth, EXEC, (struct value[]){ { synth->pid }, { old_pid } });
}

void synth_lose(struct synth *synth, enum part_stream stream, enum synth_loss how, uint64_t count)
{
	struct synth_buffer *buffer = &synth->cpus[synth->cpu].buffers[stream];

	if (how == SYNTH_DROPPED) {
		buffer->nr_dropped += count;
	} else if (how == SYNTH_UNREAD) {
		buffer->nr_unread += count;
	} else {
		close_page(synth, buffer);
		buffer->missed_flags = BIT(31) | (how == SYNTH_COUNTED ? BIT(30) : 0);
		buffer->nr_missed += count;
		buffer->nr_overrun += count;
	}
}

void synth_flush(struct synth *synth)
{
	for (unsigned int cpu = 0; cpu < synth->kernel.nr_cpus; cpu++) {
		write_pages(synth, STREAM_GRAPH, cpu);
		write_pages(synth, STREAM_FUNCTION, cpu);
	}
	check(part_write_watermark(synth->part, synth->now - 1));
}

static void write_stats(struct synth *synth, enum part_stream stream, unsigned int cpu)
{
	const struct synth_buffer *buffer = &synth->cpus[cpu].buffers[stream];
	char stats[256];

	snprintf(stats, sizeof(stats),
		 "entries: %" PRIu64 "\noverrun: %" PRIu64 "\ncommit overrun: 0\n"
		 "dropped events: %" PRIu64 "\nread events: %" PRIu64 "\n",
		 buffer->nr_unread, buffer->nr_overrun, buffer->nr_dropped, buffer->nr_read);
	check(part_write_stats(synth->part, stream, cpu, stats));
}

void synth_finish(struct synth *synth, bool whole)
{
	synth_flush(synth);
	for (unsigned int cpu = 0; cpu < synth->kernel.nr_cpus; cpu++) {
		for (int stream = 0; stream < NR_STREAMS; stream++) {
			if (whole && (stream == STREAM_GRAPH || synth->kernel.function_stream))
				write_stats(synth, stream, cpu);
			writer_clear(&synth->cpus[cpu].buffers[stream].pages);
		}
	}
	if (whole)
		check(part_write_end(synth->part));
	part_writer_free(synth->part);
	free(synth->cpus);
}
