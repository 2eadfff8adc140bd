/* SPDX-License-Identifier: GPL-2.0-only */
/* What the lines of a call graph show. */
#ifndef INLAY_OUTPUT_GRAPH_STYLE_H
#define INLAY_OUTPUT_GRAPH_STYLE_H

#include <stdbool.h>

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

#endif
