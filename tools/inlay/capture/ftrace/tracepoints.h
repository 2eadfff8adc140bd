/* SPDX-License-Identifier: GPL-2.0-only */
/* The trace events that a run records: inlay's own, and those of -e. Errors are reported here. */
#ifndef INLAY_CAPTURE_FTRACE_TRACEPOINTS_H
#define INLAY_CAPTURE_FTRACE_TRACEPOINTS_H

#include "capture/ftrace/ftrace.h"

/* Its strings are interned. */
struct recorded_event {
	const char *system, *name;
	const char *filter; /* NULL if it has none */
	bool own; /* inlay needs every record of it */
	bool asked; /* -e names it */
};

struct tracepoints {
	struct recorded_event *items;
	size_t count, capacity;
	bool wakeups; /* they tell who ended each sleep */
};

/* Refuses a pattern that matches nothing. Clear @tracepoints after a failure too. */
int tracepoints_resolve(struct tracepoints *tracepoints, const struct capture_config *config,
			struct tracing *tracing);
void tracepoints_clear(struct tracepoints *tracepoints);

/* Sets their filters in the graph's buffer, and enables them. A failure sticks in the journal. */
void tracepoints_enable(struct ftrace *ftrace);
/* Adds the facts that tell a reader what was recorded, and why. */
int tracepoints_describe(const struct tracepoints *tracepoints, struct trace_info *info);

#endif
