/* SPDX-License-Identifier: GPL-2.0-only */
/* What a stream says of itself: how to read its pages, and what kernel and run they are of. */
#ifndef INLAY_CAPTURE_RECORDER_METADATA_H
#define INLAY_CAPTURE_RECORDER_METADATA_H

#include "capture/recorder/kallsyms.h"

/* Reports its errors. */
int metadata_write(const struct ftrace *ftrace, struct kallsyms_writer *kallsyms);
/* Sets the facts of the command and of -G. Returns 0 or -ENOMEM. */
int metadata_describe_run(const struct capture_config *config, struct trace_info *info);
/* Writes how the run ended, and the end of the stream. Reports its errors. */
int metadata_write_ending(struct spool *spool, const struct capture_config *config,
			  const struct capture_result *result);

#endif
