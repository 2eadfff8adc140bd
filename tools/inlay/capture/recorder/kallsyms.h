/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the names of the kernel's addresses to a stream, and keeps them up to date. */
#ifndef INLAY_CAPTURE_RECORDER_KALLSYMS_H
#define INLAY_CAPTURE_RECORDER_KALLSYMS_H

#include "capture/recorder/spool.h"
#include "capture/ftrace/helper_instance.h"

/* Start with an fd of -1, and close it at the end. Errors are reported here. */
struct kallsyms_writer {
	struct helper_instance *helper;
	struct spool *spool;
	bool unwanted; /* the stream will have no pages, so reading the symbols would be a waste */
	bool hidden; /* kallsyms shows no addresses */
	int kallsyms_fd; /* stands where the symbols of modules begin */
	off_t modules_offset;
};

bool kallsyms_hides_addresses(void);
/* Writes all present symbols, and sets _stext or, where that is hidden, the anchor in @info. */
int kallsyms_writer_start(struct kallsyms_writer *writer, struct trace_info *info);
/* Writes the modules that were loaded since the last call, with their symbols. */
int kallsyms_writer_update(struct kallsyms_writer *writer);

#endif
