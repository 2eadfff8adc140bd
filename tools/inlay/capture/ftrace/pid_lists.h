/* SPDX-License-Identifier: GPL-2.0-only */
/* ftrace's lists of PIDs during a run. Errors are reported here. */
#ifndef INLAY_CAPTURE_FTRACE_PID_LISTS_H
#define INLAY_CAPTURE_FTRACE_PID_LISTS_H

#include "capture/ftrace/ftrace.h"

/* Adds the tasks that the kernel traces at this moment. */
int pid_lists_read(const struct ftrace *ftrace, struct idset *tids);
/* Adds the threads of inlay. */
int pid_lists_of_inlay(const struct ftrace *ftrace, struct idset *tids);
/* Has @tids traced too, during a run. */
int pid_lists_append(const struct ftrace *ftrace, const struct idset *tids);

#endif
