/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts tracefs into the state that a capture needs, through the journal, where a failure sticks. */
#ifndef INLAY_CAPTURE_FTRACE_CONFIGURE_H
#define INLAY_CAPTURE_FTRACE_CONFIGURE_H

#include "capture/ftrace/ftrace.h"

/* Chooses the buffers, refuses on a conflict, and sets their options. Tracing stays off. */
void configure_begin(struct ftrace *ftrace);
/* Aims at the calling thread alone, which is on @cpu, with @functions hooked whatever -T says. */
int configure_calibration(struct ftrace *ftrace, unsigned int cpu, const char *functions);
/*
 * Sizes the buffers, applies the selection, enables the events, and starts the tracers. Tracing
 * stays off. A @workload of 0 is one that has yet to be started, as in a dry run.
 */
void configure_run(struct ftrace *ftrace, pid_t workload);

#endif
