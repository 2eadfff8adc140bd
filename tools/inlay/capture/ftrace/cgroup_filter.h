/* SPDX-License-Identifier: GPL-2.0-only */
/* ftrace knows no cgroups, so its lists of PIDs are kept in step with one. Errors are reported. */
#ifndef INLAY_CAPTURE_FTRACE_CGROUP_FILTER_H
#define INLAY_CAPTURE_FTRACE_CGROUP_FILTER_H

#include "capture/ftrace/ftrace.h"

/* Adds the PIDs to start with. They are never none, which to the kernel would mean all. */
int cgroup_filter_list(const struct ftrace *ftrace, struct idset *tids);
/* Traces the tasks that have entered, and adds them to @added. Stops tracing those that have left. */
int cgroup_filter_follow(const struct ftrace *ftrace, struct idset *added);
/* Says what was missed by following the cgroup. */
void cgroup_filter_explain(const struct target *target);

#endif
