/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns that the kernel's graph and trace-cmd's have in common. */
#ifndef INLAY_INPUT_TEXT_COLUMNS_H
#define INLAY_INPUT_TEXT_COLUMNS_H

#include "input/text/line.h"

/* The longest task name, and how much of it the kernel's graph shows in how wide a field. */
#define COMM_MAX 15
#define GRAPH_COMM_MAX 7
#define GRAPH_TASK_WIDTH 14
/* How much of it the latency format shows. */
#define LATENCY_COMM_WIDTH 8

/* All of @field must be "comm-pid", with any padding. */
bool column_parse_task(struct slice field, struct line_task *task);
/* Seconds with a fraction. */
bool column_scan_time(struct slice *text, struct text_line *line);
/* Such as "d.h1". Gives EVENT_HARDIRQ and EVENT_SOFTIRQ. */
bool column_scan_flags(struct slice *text, unsigned int *context);
/* Up to and with the bar. */
bool column_scan_duration(struct slice *text, struct text_line *line);
/* The indentation and the body. The depth is counted from @margin spaces on. */
bool column_parse_graph(struct slice text, size_t margin, struct text_line *line);
/* Whether @text is what people put where they left something out. */
bool column_is_ellipsis(struct slice text);
/* The spaces before a call: two for each level, after a @margin. */
void column_scan_indent(struct slice *text, size_t margin, struct text_line *line);

#endif
