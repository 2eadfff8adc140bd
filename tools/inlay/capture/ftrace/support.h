/* SPDX-License-Identifier: GPL-2.0-only */
/* What the running kernel can do. Vendors backport, so this asks files and never the release. */
#ifndef INLAY_CAPTURE_FTRACE_SUPPORT_H
#define INLAY_CAPTURE_FTRACE_SUPPORT_H

#include "capture/tracefs/tracing.h"

struct support {
	bool graph_in_instance, function_in_instance;
	bool retaddr, retval, args;
	bool notrace_pid;
};

/* Call it with a journal open: only an instance tells what instances can do. */
void support_probe(struct tracing *tracing, struct support *ret);
/* The same with a journal that it opens and closes again. Reports its errors. */
int support_probe_alone(struct tracing *tracing, struct support *ret);

/*
 * Each of these returns NULL, or a line on what stands in the way of tracing and one with the
 * remedy. The first holds only if tracing_check() passes.
 */
const char *support_tracer_problem(struct tracing *tracing);
const char *support_pid_problem(void);

#endif
