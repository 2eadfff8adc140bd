/* SPDX-License-Identifier: GPL-2.0-only */
/* What a graph is asked to do, and what it counts meanwhile. */
#ifndef INLAY_GRAPH_CONFIG_H
#define INLAY_GRAPH_CONFIG_H

#include "graph/passes/overhead.h"
#include "trace/selection.h"

enum irq_mode {
	IRQS_KEEP,
	IRQS_SEPARATE,
	IRQS_DROP,
};

enum sleep_mode {
	SLEEP_KEEP,
	SLEEP_DROP,
	SLEEP_ONLY,
};

struct graph_config {
	const struct selection *selection;
	const struct strlist *hide; /* patterns of frames to remove; their callees stay */
	bool keep_outermost; /* thresh= and --hide spare the outermost selected calls */
	bool no_inline; /* add no frames, and drop those that the input has */
	bool infer; /* ignore return addresses, and infer the sites */
	bool join_chains; /* work out FRAME_JOINED */
	enum irq_mode irqs;
	enum sleep_mode sleep;
	struct tracer_cost subtract; /* zero keeps the tracer's cost in */
	bool signed_times; /* subtract it in full, even from a call that took less */
	struct overhead *observer; /* is told of every call; may be NULL */
};

/* What --where, --first and --time made of the calls that they judged. */
struct choice_stats {
	uint64_t nr_candidates, nr_chosen;
	/* Left out because the expression needs a value that they lack. */
	uint64_t nr_unknown, nr_inlined;
};

struct graph_stats {
	/* Of the calls that were shown. */
	uint64_t nr_calls;
	uint64_t nr_under_inlined;
	uint64_t nr_unresolved; /* they have a return address, but it gave no place */
	uint64_t nr_inferred;
	uint64_t nr_unfinished; /* their exit is missing */
	/* How many inner and outer parts of the tracer's cost lie in total_ns, or were taken out. */
	uint64_t nr_charged, nr_charged_outer;
	int64_t total_ns; /* the sum of all self times shown */
	int64_t unpaid_ns; /* of the cost to subtract, what is still in there for want of time */
	int64_t irq_ns, sleep_ns; /* in the selected calls, whether shown or not */

	/* Of the whole trace. */
	uint64_t nr_entries;
	uint64_t nr_stray_exits; /* they close no call */
	uint64_t nr_ambiguous_switches; /* a task came to a CPU, and several open stacks fitted */
	uint64_t nr_ambiguous; /* calls that lack their callers or their exit for that reason */
	uint64_t nr_at_limit; /* calls whose callees the kernel may have had no room for */
	int limit_frames; /* in the stacks of those */
	bool limit_is_sure; /* the traced kernel is known to hold no more */
	uint64_t nr_lost;
	uint64_t nr_uncounted_losses; /* places where the trace does not say how many are missing */
	uint64_t nr_omissions;
	struct choice_stats choice;
};

/* Of the times shown, what ran on a CPU, once all of the tracer's cost has been paid. */
static inline int64_t graph_stats_running_ns(const struct graph_stats *stats, enum sleep_mode sleep)
{
	if (sleep == SLEEP_ONLY)
		return 0;
	return stats->total_ns - stats->unpaid_ns - (sleep == SLEEP_KEEP ? stats->sleep_ns : 0);
}

#endif
