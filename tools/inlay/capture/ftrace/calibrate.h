/* SPDX-License-Identifier: GPL-2.0-only */
/* Measures what the tracers, as they are set up, add to each call. */
#ifndef INLAY_CAPTURE_FTRACE_CALIBRATE_H
#define INLAY_CAPTURE_FTRACE_CALIBRATE_H

#include "capture/recorder/pages.h"
#include "capture/ftrace/configure.h"

/*
 * Call it after configure_begin(). Leaves the tracers selected, tracing off and the buffers empty.
 * *@ret is zero if the cost cannot be measured. Reports its errors.
 */
int calibrate(struct ftrace *ftrace, const struct page_format *format, struct tracer_cost *ret);

#endif
