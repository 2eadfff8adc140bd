/* SPDX-License-Identifier: GPL-2.0-only */
/* One pass over a trace: its events go through a graph into a sink. */
#ifndef INLAY_SESSION_PASS_H
#define INLAY_SESSION_PASS_H

#include "graph/graph.h"
#include "input/source.h"

/* @symbols may be NULL. Fills in @stats, also after an error. */
int pass_run(struct source *source, const struct graph_config *config, struct symbols *symbols,
	     struct sink *sink, struct graph_stats *stats);
/*
 * A first pass that shows nothing, and rewinds @source. With @symbols it looks up every call site,
 * and returns -ESTALE if they are of another build. @observer hears of every call. Either may be NULL.
 */
int pass_survey(struct source *source, struct symbols *symbols, bool infer,
		struct overhead *observer);
/* The same for the samples of @source, which are only resolved. */
int pass_survey_samples(struct source *source, struct symbols *symbols);

#endif
