/* SPDX-License-Identifier: GPL-2.0-only */
/* Picks the calls of one function, and counts their durations, whether they are shown or not. */
#ifndef INLAY_ANALYSIS_LATENCY_LATENCY_H
#define INLAY_ANALYSIS_LATENCY_LATENCY_H

#include "analysis/latency/histogram.h"
#include "graph/frame.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

/* Zero it, and set up the first two fields. */
struct latency {
	struct strlist patterns;
	struct histogram histogram;

	/* What matched, but has no duration. */
	uint64_t nr_unfinished, nr_inlined;

	struct sink sink, *next;
	struct map matches;
};

/* The sink that counts. It passes frames and text on to @next, which may be NULL. */
struct sink *latency_sink(struct latency *latency, struct sink *next);
/* Whether the closed top-level @frame is a call that was counted: 1, 0 or -ENOMEM. */
int latency_counts(struct latency *latency, const struct frame *frame);
/* Usable as a guard. */
void latency_clear(struct latency *latency);

#endif
