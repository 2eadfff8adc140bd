/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of all tasks, on their way to the output in the order of the input. */
#ifndef INLAY_OUTPUT_GRAPH_STREAM_H
#define INLAY_OUTPUT_GRAPH_STREAM_H

#include "output/graph/columns.h"
#include "output/graph/reorder.h"

/* Set the first three fields, and zero the rest. */
struct graph_stream {
	struct writer *out;
	const struct column_layout *layout;
	bool makes_banners;

	struct task_spool *spool; /* for --per-task; else NULL */
	struct reorder lines;
	size_t nr_left; /* by the last drain */
	uint64_t complete_before; /* no line before this serial is still to come */
	struct ordered_line previous;
	struct ordered_line *last_on_cpu;
	size_t nr_cpus;
};

/* The sink's advance() and idle(). */
int graph_stream_advance(struct graph_stream *stream, uint64_t serial);
int graph_stream_show(struct graph_stream *stream);
int graph_stream_finish(struct graph_stream *stream);
void graph_stream_clear(struct graph_stream *stream);

#endif
