/* SPDX-License-Identifier: GPL-2.0-only */
/* A small instance beside the trace, read as text, for what capture itself needs to learn. */
#ifndef INLAY_CAPTURE_TRACEFS_HELPER_INSTANCE_H
#define INLAY_CAPTURE_TRACEFS_HELPER_INSTANCE_H

#include "capture/journal/journal.h"
#include "util/io/writer.h"

struct side {
	const struct tracing *tracing;
	struct journal *journal;
	struct tracing_path path;
	int fd; /* readable when a module was loaded */
	struct writer unread;
};

struct module_load {
	char name[64];
	uint64_t time; /* just before its initialization */
};

/* Start with an fd of -1, and clear @side after a failure too. Reports its errors. */
int side_open(struct side *side, const struct tracing *tracing, struct journal *journal);
/* The journal removes the instance. */
void side_clear(struct side *side);

/* Has the kernel name an address of its own. Writes FACT_ANCHOR's value, or nothing. */
void side_find_anchor(struct side *side, struct writer *out);
/*
 * Call it after setup_begin(). Shrinks the instance, and from here on side_next_load() tells of
 * modules, if the kernel has any. Reports its errors.
 */
int side_watch_modules(struct side *side);
/* Never waits. */
bool side_next_load(struct side *side, struct module_load *ret);

#endif
