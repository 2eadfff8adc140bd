/* SPDX-License-Identifier: GPL-2.0-only */
/* How a result came about, in words: a file is passed on without the messages of its run. */
#ifndef INLAY_OUTPUT_PROVENANCE_H
#define INLAY_OUTPUT_PROVENANCE_H

#include "graph/graph.h"
#include "stacks/stack.h"

struct provenance {
	const struct trace_info *info;
	const struct graph_stats *stats;
	const struct sample_stats *samples; /* NULL unless the times come from samples */
	const struct tracer_cost *subtracted; /* NULL if the tracer's cost was kept */
	double tracer_share; /* from 0 to 1; negative if not known */
	enum irq_mode irqs;
	enum sleep_mode sleep;
};

/* Why the times that are left after a subtraction say little; or NULL if they do. Interned. */
const char *provenance_doubt(const struct provenance *run);

/* Both add interned phrases to @list. @timed says that the result shows times. 0 or -ENOMEM. */

/* What the figures include: the tracer's cost, interrupts, sleep, inferred sites, the kernel. */
int provenance_conditions(const struct provenance *run, bool timed, struct strlist *list);
/* What is lost, unresolved or not understood. */
int provenance_faults(const struct provenance *run, bool timed, struct strlist *list);

#endif
