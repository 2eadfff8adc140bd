/* SPDX-License-Identifier: GPL-2.0-only */
/* What a flame graph says about itself: it is passed on without the messages of its run. */
#ifndef INLAY_OUTPUT_FLAME_NOTES_H
#define INLAY_OUTPUT_FLAME_NOTES_H

#include "graph/graph.h"
#include "output/flame.h"

/* How the tree came about. */
struct flame_run {
	const struct trace_info *info;
	const struct graph_stats *stats;
	const struct tracer_cost *subtracted; /* NULL if the tracer's cost was kept */
	double tracer_share; /* from 0 to 1; negative if not known */
	enum irq_mode irqs;
	enum sleep_mode sleep;
};

/* Sets the page's subtitle and warnings, and its title if it has none. The strings are interned. */
int flame_add_notes(struct flame_config *config, const struct tree *tree,
		    const struct flame_run *run);

#endif
