/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns to the left of the call graph: kept from text, or made for binary input. */
#ifndef INLAY_OUTPUT_GRAPH_COLUMNS_H
#define INLAY_OUTPUT_GRAPH_COLUMNS_H

#include "output/graph/style.h"
#include "trace/event.h"
#include "trace/info.h"
#include "util/io/writer.h"

/* The columns of one line, ready to be printed for it and for the lines added beside it. */
struct columns {
	struct writer text; /* what comes before the duration, then what comes after it */
	size_t split;
	uint32_t duration_width; /* 0 if there is no such column */
	uint16_t cpu;
};

struct column_layout {
	bool verbose;
	unsigned int cpu_width;
	uint32_t blank_width; /* of a duration in this text; a long one widens its own line */
};

void column_layout_init(struct column_layout *layout, const struct graph_style *style,
			const struct trace_info *info);
/* The title lines, for input that has none. */
void columns_print_header(struct writer *out, const struct column_layout *layout);
/* @previous_comm is NULL if the task before is not known. */
void columns_print_banner(struct writer *out, const struct column_layout *layout, unsigned int cpu,
			  const char *previous_comm, int previous_pid, const char *comm, int pid);

void columns_take(struct columns *columns, struct column_layout *layout, const struct event *event);
void columns_print_blank(struct writer *out, const struct columns *columns, int indent);
/* A @mark of 0 stands for the kernel's mark of how long it was. */
void columns_print_time(struct writer *out, const struct columns *columns, int64_t ns, char mark,
			int indent);
/* With the duration as it stands in @line. */
void columns_print_copy(struct writer *out, const struct columns *columns,
			const struct event_line *line, int indent);

#endif
