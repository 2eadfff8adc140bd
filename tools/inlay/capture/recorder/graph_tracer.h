/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The function_graph tracer as the recorder drives it: from setting up tracefs, through filling the
 * spool, to restoring tracefs. The functions are in the order of use. Errors are reported here.
 */
#ifndef INLAY_CAPTURE_RECORDER_GRAPH_TRACER_H
#define INLAY_CAPTURE_RECORDER_GRAPH_TRACER_H

#include "capture/ftrace/tracepoints.h"
#include "capture/recorder/kallsyms.h"
#include "capture/recorder/readers.h"
#include "capture/watch/watch.h"

/* What was checked and worked out before anything is changed. */
struct plan {
	struct capture_config config;
	struct tracing *tracing;
	struct target target;
	struct filters filters;
	struct tracepoints tracepoints;
	char *program; /* the workload's file */
};

struct graph_tracer {
	struct ftrace ftrace;
	struct spool *spool;
	struct helper_instance helper;
	struct kallsyms_writer kallsyms;
	struct page_format *format;
	/* One of the two takes the records. */
	struct readers *readers;
	struct watch *watch;
};

void graph_tracer_init(struct graph_tracer *tracer, struct plan *plan, struct spool *spool);
/* Sets all up, and writes the start of the stream. Tracing stays off. @workload may be 0. */
int graph_tracer_open(struct graph_tracer *tracer, pid_t workload);
/* From here on records go to the spool, unless they are earlier than *@start_time. */
int graph_tracer_start(struct graph_tracer *tracer, const _Atomic uint64_t *start_time);
int graph_tracer_switch_on(struct graph_tracer *tracer);
/* Notes new modules and threads. Call it every READER_PERIOD_MS, and when helper.pipe is ready. */
int graph_tracer_keep_up(struct graph_tracer *tracer);
/* Switches tracing off, empties the buffers, and counts the losses. */
int graph_tracer_stop(struct graph_tracer *tracer, struct capture_result *result);
/* Restores tracefs. Call it after any failure too. */
int graph_tracer_close(struct graph_tracer *tracer);

/* Prints what a run would write to tracefs, less the calibration. */
int graph_tracer_dry_run(struct plan *plan);

#endif
