/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides which calls of -G stay: --where, --first and --time. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_CHOOSE_H
#define INLAY_GRAPH_PASSES_CHOOSE_H

#include "graph/call.h"
#include "graph/config.h"

struct chooser;

/* *@ret is NULL if @selection chooses nothing. All arguments must outlive it. */
int chooser_new(const struct selection *selection, const struct trace_info *info,
		struct symbols *symbols, struct choice_stats *stats, struct chooser **ret);
/* Accepts NULL. */
void chooser_free(struct chooser *chooser);

/* Takes the start of the trace from the first of all events that has a time. */
void chooser_note_start(struct chooser *chooser, const struct event *events, size_t count);
bool chooser_in_window(const struct chooser *chooser, const struct call *call);
/* For a line that lies in no chosen call. */
bool chooser_takes_text(const struct chooser *chooser, const struct call *text);

/* Whether one of the open calls from @top up may be a candidate, and so should not be flushed yet. */
bool chooser_waits_for(struct chooser *chooser, const struct call *top);
/*
 * Returns 1 if @call of @task stays, 0 if not, or a negative errno. With @is_inlined the candidate
 * is an added frame of which @call is the first call.
 */
int chooser_choose(struct chooser *chooser, const struct task *task, const struct call *call,
		   bool is_inlined);
/* @task has no open call any more. */
void chooser_note_return(struct chooser *chooser, const struct task *task);
/* Whether --first has all its calls, and they are complete. */
bool chooser_is_done(const struct chooser *chooser);
/* Refuses a name that none of the candidates had. */
int chooser_finish(struct chooser *chooser);

#endif
