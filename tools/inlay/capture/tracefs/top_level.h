/* SPDX-License-Identifier: GPL-2.0-only */
/* The top-level buffer, on kernels that have function_graph nowhere else. */
#ifndef INLAY_CAPTURE_TRACEFS_TOP_LEVEL_H
#define INLAY_CAPTURE_TRACEFS_TOP_LEVEL_H

#include "capture/tracefs/configure.h"

/* Refuses if it is in use; else saves its state and leaves it idle. Reports its errors. */
int top_level_take(struct setup *setup);

#endif
