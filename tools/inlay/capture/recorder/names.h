/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the names of the kernel's addresses to a stream, and keeps them up to date. */
#ifndef INLAY_CAPTURE_RECORDER_NAMES_H
#define INLAY_CAPTURE_RECORDER_NAMES_H

#include "capture/recorder/spool.h"
#include "capture/tracefs/helper_instance.h"

/* Start with an fd of -1. Errors are reported here. */
struct names {
	struct side *side;
	struct spool *spool;
	bool hidden; /* kallsyms shows no addresses */
	int kallsyms_fd; /* stands where the symbols of modules begin */
	off_t modules_offset;
};

bool names_are_hidden(void);
/* Writes all present symbols, and sets _stext or, where that is hidden, the anchor in @info. */
int names_write(struct names *names, struct trace_info *info);
/* Writes the modules that were loaded since the last call, with their symbols. */
int names_update(struct names *names);
void names_clear(struct names *names);

#endif
