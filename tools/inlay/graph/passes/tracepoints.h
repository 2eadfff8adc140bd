/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives a trace event the frames between its traced parent and its tracepoint. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_TRACEPOINTS_H
#define INLAY_GRAPH_PASSES_TRACEPOINTS_H

#include "graph/call.h"
#include "util/containers/map.h"

/* Zero it, and set the symbols. */
struct tracepoint_sites {
	struct symbols *symbols;
	struct map links; /* by the parent's symbol and the tracepoint */
	struct arena arena;
};

/* Links the events of -e in and under the list at @first, where the code tells their place. */
int tracepoint_sites_link(struct tracepoint_sites *sites, struct call *first);
void tracepoint_sites_clear(struct tracepoint_sites *sites);

#endif
