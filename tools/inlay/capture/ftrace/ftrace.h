/* SPDX-License-Identifier: GPL-2.0-only */
/* The buffers of one run. Changes to their files go through the journal, where a failure sticks. */
#ifndef INLAY_CAPTURE_FTRACE_FTRACE_H
#define INLAY_CAPTURE_FTRACE_FTRACE_H

#include "capture/ftrace/conflicts.h"
#include "capture/ftrace/filters.h"
#include "capture/ftrace/support.h"
#include "capture/journal/journal.h"
#include "capture/target/target.h"
#include "capture/tracefs/file_value.h"
#include "format/part/part.h"

#define TRACE_CLOCK "mono"
/* What a buffer that holds next to nothing is shrunk to. A new instance has 1,408 KiB a CPU. */
#define IDLE_BUFFER_KB "16"
/* How full a buffer is when its reader wakes. */
#define WAKE_PERCENT "10"

struct tracepoints;

struct ftrace {
	/* The caller's. */
	const struct capture_config *config;
	const struct filters *filters;
	struct target *target;
	struct tracing *tracing;
	const struct tracepoints *tracepoints;
	struct journal *journal;
	struct support support;

	/* Set by configure_begin(). */
	struct tracing_path buffers[NR_STREAMS]; /* prefixes of paths: "" is the top level */
	unsigned int nr_streams;
	bool retaddr, args;
	struct graph_users others;
	uint64_t buffer_size;
};

bool ftrace_is_top_level(const struct ftrace *ftrace, enum part_stream stream);
struct tracing_path ftrace_path(const struct ftrace *ftrace, enum part_stream stream,
				const char *file);
struct tracing_path ftrace_cpu_path(const struct ftrace *ftrace, enum part_stream stream,
				    unsigned int cpu, const char *file);
/* Opens a CPU's trace_pipe_raw, not to block. Returns an fd, or reports. */
int ftrace_open_pipe(const struct ftrace *ftrace, enum part_stream stream, unsigned int cpu);

/* Does nothing if this kernel lacks the file, or if the file has that value. */
void ftrace_set(struct ftrace *ftrace, enum part_stream stream, const char *file,
		const char *value);
void ftrace_set_all(struct ftrace *ftrace, const char *file, const char *value);

void ftrace_start_tracers(struct ftrace *ftrace);
/* Returns journal_error(). */
int ftrace_switch(struct ftrace *ftrace, bool on);

#endif
