/* SPDX-License-Identifier: GPL-2.0-only */
/* Joins the stages: opens a file or a live trace, finds its debug info, and runs it into a sink. */
#ifndef INLAY_SESSION_SESSION_H
#define INLAY_SESSION_SESSION_H

#include "input/source.h"
#include "session/options.h"
#include "stacks/stack.h"

/* What the user of a session needs of it. */
enum session_needs {
	NEEDS_LINES = BIT(0), /* it prints the input's lines: its sink wants evidence */
	NEEDS_SOURCES = BIT(1), /* files and line numbers */
	NEEDS_TIMES = BIT(2), /* it shows times, so the tracer's share in them is stated */
	NEEDS_EARLY_CHECK = BIT(3), /* it prints while reading, so debug info is checked first */
	NEEDS_FOLDED =
		BIT(4), /* it also takes folded text, which it reads from the source itself */
	NEEDS_JOINED = BIT(5), /* FRAME_JOINED */
	/* Live, the kernel records all under a top-level call, and the graph applies the filters. */
	NEEDS_WHOLE_CALLS = BIT(6),
	/* It counts calls at any depth, and shows the outermost whatever thresh= and --hide say. */
	NEEDS_EVERY_CALL = BIT(7),
	NEEDS_SIGNED_TIMES = BIT(8), /* it weighs noise, and so needs graph_config.signed_times */
	NEEDS_SAMPLES = BIT(12), /* it can show samples: see session.sampled */
	NEEDS_SPIKES = BIT(13), /* it reads nothing but the spikes of a watch */
	NEEDS_TRACE_OR_SPIKES = BIT(14), /* it takes either */
};

struct session {
	struct session_options *options;
	unsigned int needs;
	bool live;
	bool sampled; /* its samples are to be shown: they were asked for, or are all that there is */
	bool infers; /* call sites, for want of return addresses or on request */
	struct source *source; /* NULL if -F or --dry-run has left nothing to do */
	struct debuginfo *debuginfo;
	struct symbols *symbols; /* NULL without debug info */
	/* What the tracer costs. Zero if not known; an estimate is known only after session_run(). */
	struct tracer_cost cost;
	struct graph_stats stats; /* after session_run() */
	struct sample_stats sample_stats; /* after samples_run() */

	bool owns_debuginfo;
	struct selection traced; /* live: the part of the selection that the kernel applies */
};

/* Opens the one input of @options or, if there is none, starts tracing the target. */
int session_open(struct session *session, struct session_options *options, unsigned int needs);
/* Opens @path as one of several runs: with signed times, and debug info that the caller keeps. */
int session_open_file(struct session *session, struct session_options *options, unsigned int needs,
		      const char *path, struct debuginfo *debuginfo);
/* A caller that estimates one cost for several traces sets each session's cost before this. */
int session_run(struct session *session, struct sink *sink);
/*
 * What the kernel has left for inlay to select. *@ret borrows from the options, and from @roots,
 * which must be empty. Returns 0 or -ENOMEM.
 */
int session_selection(const struct session *session, struct strlist *roots, struct selection *ret);
/* Returns the result @err of a pass. Reports a wrongly guessed vmlinux, which the pass has not. */
int session_explain(const struct session *session, int err);
/* Accepts a zeroed session, so it is usable as a guard. Ends a live trace. */
void session_close(struct session *session);

#endif
