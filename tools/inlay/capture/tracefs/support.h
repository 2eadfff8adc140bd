/* SPDX-License-Identifier: GPL-2.0-only */
/* What the running kernel can do. Vendors backport, so this asks files and never the release. */
#ifndef INLAY_CAPTURE_TRACEFS_SUPPORT_H
#define INLAY_CAPTURE_TRACEFS_SUPPORT_H

#include "capture/tracefs/tracing.h"

struct support {
	bool graph; /* function_graph, with dynamic ftrace */
	bool graph_in_instance, function_in_instance;
	bool retaddr, retval, args;
	bool notrace_pid;
};

/* @instance is the path of any instance, or NULL to leave out what only an instance can tell. */
void support_probe(const struct tracing *tracing, const char *instance, struct support *ret);
/* The same with an instance that it makes and removes again. Reports its errors. */
int support_probe_fully(const struct tracing *tracing, struct support *ret);

/*
 * Each of these returns NULL, or a line on what stands in the way of tracing and one with the
 * remedy. The first holds only if tracing_check() passes.
 */
const char *support_tracer_problem(const struct tracing *tracing);
const char *support_pid_problem(void);

#endif
