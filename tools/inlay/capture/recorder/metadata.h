/* SPDX-License-Identifier: GPL-2.0-only */
/* The start of a stream: how to read its pages, and what kernel and run they are of. */
#ifndef INLAY_CAPTURE_RECORDER_METADATA_H
#define INLAY_CAPTURE_RECORDER_METADATA_H

#include "capture/recorder/kallsyms.h"

/* Reports its errors. */
int metadata_write(const struct ftrace *ftrace, struct kallsyms_writer *kallsyms);

#endif
