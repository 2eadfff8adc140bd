/* SPDX-License-Identifier: GPL-2.0-only */
/* The annotated call graph, in the kernel's layout. */
#ifndef INLAY_OUTPUT_GRAPH_PRINTER_H
#define INLAY_OUTPUT_GRAPH_PRINTER_H

#include "analysis/call_tree.h"
#include "analysis/errors/origin.h"
#include "output/graph/style.h"
#include "trace/info.h"
#include "util/io/writer.h"

struct graph_printer_config {
	struct graph_style style;
	const struct trace_info *info;
	struct symbols *symbols; /* may be NULL */
	struct writer *out;
};

struct graph_printer;

/* A sink that prints a whole trace as it comes. What @config points to must outlive it. */
int graph_printer_new(const struct graph_printer_config *config, struct graph_printer **ret);
void graph_printer_free(struct graph_printer *printer);
DEFINE_RELEASE(graph_printer_release, struct graph_printer *, graph_printer_free)

struct sink *graph_printer_sink(struct graph_printer *printer);
/* Writes what is left. */
int graph_printer_finish(struct graph_printer *printer);

/* Prints one kept call, with no header. @origin, which may be NULL, gets a mark on its line. */
int graph_print_tree(const struct graph_printer_config *config, const struct call_tree *tree,
		     const struct error_origin *origin);

#endif
