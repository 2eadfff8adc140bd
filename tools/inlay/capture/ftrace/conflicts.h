/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether others use the parts of tracefs that no instance keeps apart. */
#ifndef INLAY_CAPTURE_FTRACE_CONFLICTS_H
#define INLAY_CAPTURE_FTRACE_CONFLICTS_H

#include "capture/tracefs/tracing.h"

struct graph_users {
	bool any; /* function_graph is some buffer's tracer, so its frames count towards a depth */
	struct tracing_path running; /* the directory of one that records; empty if none does */
};

/* The answers hold only if tracing_check() passes. */

/* Call it before starting a tracer. With @ignore_top, the top level does not count. */
void conflicts_find_graph_users(struct tracing *tracing, bool ignore_top, struct graph_users *ret);
/*
 * What keeps the top-level buffer from being taken, as in "it holds data"; NULL if it is free.
 * What bpf_printk() has left there does not, and sets *@has_bpf_messages.
 */
const char *conflicts_top_level_use(struct tracing *tracing, bool *has_bpf_messages);

#endif
