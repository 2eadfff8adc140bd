/* SPDX-License-Identifier: GPL-2.0-only */
/* The wiring that all views share: a file or a live trace, through the graph, into a sink. */
#ifndef INLAY_SESSION_SESSION_H
#define INLAY_SESSION_SESSION_H

#include "cmd/options/settings.h"
#include "graph/graph.h"
#include "input/source.h"
#include "util/io/outfile.h"

enum view_needs {
	VIEW_LINES = BIT(0), /* it prints the input's lines: its sink wants evidence */
	VIEW_SOURCES = BIT(1), /* files and line numbers */
	VIEW_TIMES = BIT(2), /* it shows times, so the tracer's share in them is stated */
	VIEW_AS_IT_COMES = BIT(3), /* it prints while reading, so debug info is checked first */
	VIEW_FOLDED = BIT(4), /* it also takes folded text, which it reads from the source itself */
	VIEW_JOINED = BIT(5), /* FRAME_JOINED */
	/* Live, the kernel records all under a top-level call, and the graph applies the filters. */
	VIEW_WHOLE_CALLS = BIT(6),
	/* It counts calls at any depth, and shows the outermost whatever thresh= and --hide say. */
	VIEW_EVERY_CALL = BIT(7),
	VIEW_SIGNED_TIMES = BIT(8), /* it weighs noise, and so needs graph_config.signed_times */
};

struct view {
	struct settings *settings;
	unsigned int needs;
	bool live;
	bool infers; /* call sites, for want of return addresses or on request */
	struct source *source; /* NULL if -F or --dry-run has left nothing to do */
	struct debuginfo *debuginfo;
	struct symbols *symbols; /* NULL without debug info */
	/* What the tracer costs. Zero if not known; an estimate is known only after view_run(). */
	struct tracer_cost cost;
	struct graph_stats stats; /* after view_run() */

	bool owns_debuginfo;
	struct selection traced; /* live: the part of the selection that the kernel applies */
};

/* Opens the one FILE operand or, if there is none, starts tracing the target. */
int view_open(struct view *view, const struct command *command, struct settings *settings,
	      unsigned int needs);
/* Opens @path as one of several runs: with signed times, and debug info that the caller keeps. */
int view_open_file(struct view *view, struct settings *settings, unsigned int needs,
		   const char *path, struct debuginfo *debuginfo);
/* outfile_open() for -o, which must not name the trace or debug info. */
int view_open_output(struct outfile *out, const char *path, const struct settings *settings);
/*
 * Reads the whole trace into @observer, and rewinds it. A caller that estimates one cost for
 * several traces does this for each, and sets each view's cost before view_run().
 */
int view_observe(struct view *view, struct overhead *observer);
int view_run(struct view *view, struct sink *sink);
/* The tracer's cost in the times shown, or what was taken out of them. */
double view_tracer_ns(const struct view *view);
/* The tracer's share in the times shown, from 0 to 1; negative if unknown or subtracted. */
double view_tracer_share(const struct view *view);
/*
 * The closing notes and the summary line. Call it last, once the output is complete, and return
 * its result: -ENOSPC if a full disk cut a live trace short.
 */
int view_summarize(const struct view *view);
/* Two parts of that, for a command that reads several traces. */
void view_note_fit(const struct view *view);
void summarize_stats(const struct graph_stats *stats);
/* Accepts a zeroed view, so it is usable as a guard. Ends a live trace. */
void view_close(struct view *view);

#endif
