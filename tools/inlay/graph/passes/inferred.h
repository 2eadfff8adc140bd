/* SPDX-License-Identifier: GPL-2.0-only */
/* The sites pass for a trace without return addresses. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_INFERRED_H
#define INLAY_GRAPH_PASSES_INFERRED_H

#include "graph/call.h"

struct inferred;

/* With @filtered, the trace is known to lack some traceable functions. */
int inferred_new(struct symbols *symbols, bool filtered, struct inferred **ret);
void inferred_free(struct inferred *inferred);
/* As sites_link(). */
int inferred_link(struct inferred *inferred, struct call *first);

#endif
