/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asked for, as far as it means the same in every command. */
#ifndef INLAY_SESSION_OPTIONS_H
#define INLAY_SESSION_OPTIONS_H

#include <errno.h>

#include "graph/graph.h"
#include "symbols/symbols.h"
#include "trace/selection.h"

enum inline_mode {
	INLINE_IF_FOUND,
	INLINE_ON,
	INLINE_OFF,
};

enum overhead_mode {
	OVERHEAD_KEEP,
	OVERHEAD_SUBTRACT,
};

/* The words of --graph-opts, but for depth= and thresh=, which go into the selection. */
enum graph_opts {
	GRAPH_OPT_ARGS = BIT(0),
	GRAPH_OPT_RETVAL = BIT(1),
	GRAPH_OPT_RETVAL_HEX = BIT(2),
	GRAPH_OPT_RETADDR = BIT(3),
	GRAPH_OPT_NOSLEEP_TIME = BIT(4),
	GRAPH_OPT_NOIRQS = BIT(5),
	GRAPH_OPT_VERBOSE = BIT(6),
	GRAPH_OPT_TAIL = BIT(7),
};

/* Zero is the default of every field. */
struct session_options {
	struct strlist inputs; /* the files to read; none to trace live */
	char **workload; /* the command to trace, ending in NULL; or NULL */

	/* Debug info */
	struct debuginfo_config debuginfo;
	enum inline_mode inline_mode;
	enum call_sites call_sites;
	bool force;
	struct strlist source_dirs; /* --source */

	/* What to trace or show */
	struct selection selection;
	unsigned int graph_opts; /* enum graph_opts */

	/* Live tracing */
	uint64_t buffer_size; /* -m: bytes for each CPU; 0 to choose */
	uint64_t max_size; /* --max-size: bytes; 0 for no limit */
	double duration; /* --duration: seconds; 0 for no limit */
	const char *list_functions; /* -F: a pattern, or NULL */
	bool dry_run;

	/* Sampling */
	bool sample, no_sample; /* at most one is set */
	uint64_t sample_hz; /* 0 for the default */
	struct strlist counters; /* -e */

	/* Frames and times */
	struct strlist where; /* as they were given; the selection has them parsed */
	uint64_t max_failures; /* with --error, it takes the place of selection.first */
	struct strlist hide;
	enum overhead_mode overhead;
	enum irq_mode irqs;
	enum sleep_mode sleep;
	bool strict;
};

/* Whether the options name something to trace live. */
static inline bool options_have_target(const struct session_options *options)
{
	const struct selection *selection = &options->selection;

	return options->workload || selection->pids.size || selection->tids.size ||
	       selection->cgroup || selection->cpus.size || selection->all_tasks ||
	       selection->graph.count || options->list_functions;
}

/* Whether the times that are shown differ from the recorded durations. */
static inline bool options_change_times(const struct session_options *options)
{
	return options->overhead != OVERHEAD_KEEP || options->irqs != IRQS_KEEP ||
	       options->sleep != SLEEP_KEEP;
}

/* Usable as a guard. */
static inline void options_clear(struct session_options *options)
{
	strlist_clear(&options->inputs);
	strlist_clear(&options->debuginfo.modules);
	strlist_clear(&options->source_dirs);
	strlist_clear(&options->counters);
	strlist_clear(&options->where);
	strlist_clear(&options->hide);
	selection_clear(&options->selection);
}

#endif
