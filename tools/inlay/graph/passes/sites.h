/* SPDX-License-Identifier: GPL-2.0-only */
/* The pass that gives each call its link: which function it is, and the frames above it. */
#ifndef INLAY_GRAPH_PASSES_SITES_H
#define INLAY_GRAPH_PASSES_SITES_H

#include "graph/call.h"
#include "graph/config.h"

struct sites;

/* Without @symbols, links have names only. All arguments must outlive the result. */
int sites_new(const struct graph_config *config, const struct trace_info *info,
	      struct symbols *symbols, struct sites **ret);
void sites_free(struct sites *sites);

/*
 * Links the top-level calls from @first on, and all below them. One that was emitted has its link
 * already, and only the callees that it made since.
 */
int sites_link(struct sites *sites, struct call *first);

#endif
