/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells ftrace which tasks to trace, and follows the target as it changes. Errors are reported here. */
#ifndef INLAY_CAPTURE_FTRACE_TASK_FILTER_H
#define INLAY_CAPTURE_FTRACE_TASK_FILTER_H

#include "capture/ftrace/ftrace.h"

/* Lets the target's tasks through. For @workload, see configure_run(). */
void task_filter_set(struct ftrace *ftrace, pid_t workload);
/* Lets the calling thread alone through. */
void task_filter_set_self(struct ftrace *ftrace);
/* Has the new threads of -p, or the new tasks of a cgroup, traced too, and adds them to @added. */
int task_filter_follow_threads(const struct ftrace *ftrace, struct idset *added);
/* Whether the tasks of -p and --tid have all ended, or the cgroup is gone. */
bool task_filter_has_ended(const struct ftrace *ftrace);

#endif
