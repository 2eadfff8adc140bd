/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes recordings as a kernel of any layout would, without one. The kernel has the functions f0,
 * f1, ... and return_to_handler, SYNTH_FUNC_SIZE bytes each. Any failure aborts.
 */
#ifndef INLAY_TESTS_SYNTH_H
#define INLAY_TESTS_SYNTH_H

#include "format/part/chunks.h"

#define SYNTH_NR_FUNCS 64
#define SYNTH_FUNC_SIZE 0x100
/* Takes the place of a function's number. */
#define SYNTH_RETURN_TO_HANDLER SYNTH_NR_FUNCS

#define SYNTH_STATE_SLEEPING 1
#define SYNTH_STATE_DEAD 0x20

enum synth_era {
	SYNTH_LINUX_7_3, /* return addresses, return values and arguments */
	SYNTH_LINUX_6_13, /* a return address that is not aligned, and task_rename without a pid */
	SYNTH_LINUX_4_14, /* no return addresses; other IDs and another order of fields */
};

/* Zeroed, it is a little-endian 64-bit Linux 7.3 with one CPU. */
struct synth_kernel {
	enum synth_era era;
	bool big_endian, is_32bit;
	bool args; /* 1 to 6, in each entry */
	bool function_stream;
	bool hidden_symbols; /* only the patch sites are listed */
	unsigned int nr_cpus, page_size;
	unsigned int read_interval; /* a page is read after so many records, and trimmed */
};

struct synth {
	struct synth_kernel kernel;
	struct part_writer *part;
	struct synth_cpu *cpus;

	/* Where and when the next record is made. */
	unsigned int cpu;
	int32_t pid;
	uint8_t flags; /* common_flags */
	uint64_t now;
	uint64_t tick; /* the time from one record to the next */
};

/* Writes the metadata to @fd. */
void synth_start(struct synth *synth, const struct synth_kernel *kernel, int fd);
/* Writes all pages, even partly filled ones, and a watermark. */
void synth_flush(struct synth *synth);
/* Writes the rest and, if @whole, the stats and the end mark. Frees @synth. */
void synth_finish(struct synth *synth, bool whole);

/* @offset bytes into function @func. Its patch site is at 4. */
uint64_t synth_addr(const struct synth *synth, unsigned int func, unsigned int offset);

void synth_entry(struct synth *synth, int depth, uint64_t func, uint64_t retaddr);
void synth_exit(struct synth *synth, int depth, uint64_t func, uint64_t duration, uint64_t retval);
void synth_function(struct synth *synth, uint64_t func, uint64_t parent);
void synth_marker(struct synth *synth, const char *marker);
/* The event "demo:sample", which prints "ratio=" and 100 / @divisor. */
void synth_sample(struct synth *synth, uint32_t divisor);
/* Also makes @pid the current task. */
void synth_switch(struct synth *synth, const char *comm, uint64_t state, int32_t pid,
		  const char *next_comm);
void synth_new_task(struct synth *synth, int32_t pid, const char *comm, bool thread);
void synth_rename(struct synth *synth, const char *old, const char *comm);
void synth_exec(struct synth *synth, int32_t old_pid);

enum synth_loss {
	SYNTH_COUNTED, /* the next page says how many */
	SYNTH_MARKED, /* it says that there were some */
	SYNTH_DROPPED, /* only the stats tell */
	SYNTH_UNREAD, /* they were left in the buffer */
};

void synth_lose(struct synth *synth, enum part_stream stream, enum synth_loss how, uint64_t count);

#endif
