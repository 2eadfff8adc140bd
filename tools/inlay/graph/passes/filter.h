/* SPDX-License-Identifier: GPL-2.0-only */
/* The pass that decides which calls and frames are shown. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_FILTER_H
#define INLAY_GRAPH_PASSES_FILTER_H

#include "graph/passes/choose.h"

struct filter;

/* Whether it would show every call, with its link unchanged. */
bool filter_takes_all(const struct graph_config *config);

/* @chooser may be NULL. Returns NULL if out of memory. */
struct filter *filter_new(const struct graph_config *config, struct chooser *chooser);
void filter_free(struct filter *filter);

/*
 * Judges the linked top-level calls from @first on, and all below them. Each gets its filter, and a
 * link whose chain is the one to show.
 */
int filter_apply(struct filter *filter, const struct task *task, struct call *first);

#endif
