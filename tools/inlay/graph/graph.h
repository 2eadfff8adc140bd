/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns events into frames: builds each task's calls, repairs, resolves and filters them. */
#ifndef INLAY_GRAPH_GRAPH_H
#define INLAY_GRAPH_GRAPH_H

#include "graph/config.h"
#include "graph/frame.h"
#include "symbols/symbols.h"

struct graph;

/* All arguments must outlive the graph. @symbols may be NULL. */
int graph_new(const struct graph_config *config, const struct trace_info *info,
	      struct symbols *symbols, struct sink *sink, struct graph **ret);
/* Accepts NULL. After an error, frames may still be open: the sink hears no more of them. */
void graph_free(struct graph *graph);
DEFINE_RELEASE(graph_release, struct graph *, graph_free)

int graph_feed(struct graph *graph, const struct event *events, size_t count);
/* Whether --first has its calls, so that further events would change nothing. */
bool graph_has_enough(const struct graph *graph);
/* Hands over all that is pending, and closes every frame. */
int graph_finish(struct graph *graph);
const struct graph_stats *graph_get_stats(const struct graph *graph);
/* The live tasks: those of which something is remembered. */
size_t graph_nr_tasks(const struct graph *graph);

#endif
