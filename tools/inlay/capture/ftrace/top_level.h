/* SPDX-License-Identifier: GPL-2.0-only */
/* The top-level buffer, on kernels that have function_graph nowhere else. */
#ifndef INLAY_CAPTURE_FTRACE_TOP_LEVEL_H
#define INLAY_CAPTURE_FTRACE_TOP_LEVEL_H

#include "capture/ftrace/ftrace.h"

/* Saves its state and leaves it idle. If it is in use, reports that and fails the journal. */
void top_level_take(struct ftrace *ftrace);

#endif
