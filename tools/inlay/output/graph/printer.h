/* SPDX-License-Identifier: GPL-2.0-only */
/* The annotated call graph, in the kernel's layout. */
#ifndef INLAY_OUTPUT_GRAPH_PRINTER_H
#define INLAY_OUTPUT_GRAPH_PRINTER_H

#include "analysis/errors/origin.h"
#include "graph/frame.h"
#include "symbols/symbols.h"
#include "trace/info.h"
#include "util/io/writer.h"

struct graph_style {
	bool color;
	bool srcline;
	bool retaddr; /* keep the return addresses */
	bool typed_retval; /* give return values their types; text otherwise keeps its own */
	bool hex_retval;
	bool tail; /* name every exit */
	bool verbose; /* for binary input: the time, task and flag columns */
	bool own_times; /* print the frames' times in place of the recorded durations */
	bool filtered; /* calls are left out, so the input's task-switch banners are not to be kept */
	bool per_task;
};

/* A top-level call with the frames above it, printed. */
struct printed_call {
	const struct task *task;
	const struct frame *frame; /* as it was at its close, but without parent */
	const char *text;
	size_t len;
};

struct graph_printer_config {
	struct graph_style style;
	const struct trace_info *info;
	struct symbols *symbols; /* may be NULL */
	struct writer *out;
	struct error_search
		*errors; /* if set, only the top-level calls that it finds are printed */
	/* If set, gets each top-level call as it closes, and nothing is written to out. */
	int (*take_call)(const struct printed_call *call, void *context);
	void *context;
};

struct graph_printer;

/* Its view needs VIEW_LINES. What @config points to must outlive the printer. */
int graph_printer_new(const struct graph_printer_config *config, struct graph_printer **ret);
void graph_printer_free(struct graph_printer *printer);
DEFINE_RELEASE(graph_printer_release, struct graph_printer *, graph_printer_free)

struct sink *graph_printer_sink(struct graph_printer *printer);
/* Writes what is left. Returns how many top-level calls were printed whole, or a negative errno. */
int64_t graph_printer_finish(struct graph_printer *printer);

#endif
