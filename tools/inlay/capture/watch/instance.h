/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The instance in which a watch records the scheduler's events. It is not the graph's, which sees
 * only the watched tasks, and which on older kernels is the top level.
 */
#ifndef INLAY_CAPTURE_WATCH_INSTANCE_H
#define INLAY_CAPTURE_WATCH_INSTANCE_H

#include "capture/ftrace/ftrace.h"

/* The path of one of its files. */
struct tracing_path watch_instance_path(const char *file);
/* Makes it through the journal, where a failure sticks. Tracing stays off. */
void watch_instance_make(struct ftrace *ftrace, const char *events);

#endif
