/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts tracefs into the state that a capture needs, through a journal. Errors are reported here. */
#ifndef INLAY_CAPTURE_TRACEFS_CONFIGURE_H
#define INLAY_CAPTURE_TRACEFS_CONFIGURE_H

#include "capture/capture.h"
#include "capture/journal/journal.h"
#include "capture/tracefs/conflicts.h"
#include "capture/tracefs/filters.h"
#include "capture/tracefs/support.h"
#include "format/part/part.h"

#define TRACE_CLOCK "mono"
/* What a buffer that holds next to nothing is shrunk to. A new instance has 1,408 KiB a CPU. */
#define IDLE_BUFFER_KB "16"

/* The lists for the kernel's PID files. Either may be empty. */
struct pid_lists {
	const char *traced, *untraced;
	bool follow_forks;
};

struct setup {
	/* The caller's. */
	const struct capture_config *config;
	const struct filters *filters;
	const struct idset *cpus;
	const struct tracing *tracing;
	struct journal *journal;
	struct support support;

	/* Set by setup_begin(). */
	struct tracing_path buffers[NR_STREAMS]; /* prefixes of paths: "" is the top level */
	unsigned int nr_streams;
	bool retaddr, args;
	struct graph_users others;
	uint64_t buffer_size;
};

/* Chooses the buffers, refuses on a conflict, and sets their options. Tracing stays off. */
int setup_begin(struct setup *setup);
/* Aims at the calling thread alone, which is on @cpu, with @functions hooked whatever -T says. */
int setup_calibration(struct setup *setup, unsigned int cpu, const char *functions);
/* Applies the selection, sizes the buffers, and enables the events. */
int setup_target(struct setup *setup, const struct pid_lists *pids);
int setup_start_tracers(struct setup *setup);
int setup_switch(struct setup *setup, bool on);
/* Empties the buffers and zeroes their counters. */
int setup_clear(struct setup *setup);
/* Adds to the traced tasks. Does not report. */
int setup_add_pids(const struct setup *setup, const char *pids);

struct tracing_path setup_path(const struct setup *setup, enum part_stream stream,
			       const char *file);

/* The trace events that setup_target() enables where they exist, as "SYSTEM/NAME". Ends in NULL. */
extern const char *const setup_events[];

#endif
