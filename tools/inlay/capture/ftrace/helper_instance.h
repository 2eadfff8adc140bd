/* SPDX-License-Identifier: GPL-2.0-only */
/* A small instance beside the trace, read as text, that tells of modules and kernel addresses. */
#ifndef INLAY_CAPTURE_FTRACE_HELPER_INSTANCE_H
#define INLAY_CAPTURE_FTRACE_HELPER_INSTANCE_H

#include "capture/ftrace/ftrace.h"
#include "util/io/writer.h"

struct helper_instance {
	struct tracing *tracing;
	struct journal *journal;
	struct tracing_path path;
	FILE *pipe; /* readable when a module was loaded */
};

struct module_load {
	char name[64];
	uint64_t time; /* just before its initialization */
};

/* The caller closes the pipe, and the journal removes the instance. A failure sticks in that. */
void helper_open(struct helper_instance *helper, const struct ftrace *ftrace);

/* Has the kernel name an address of its own. Writes FACT_ANCHOR's value, or nothing. */
void helper_find_anchor(struct helper_instance *helper, struct writer *out);
/*
 * Call it after configure_begin(). Shrinks the instance. From here on helper_next_load() tells of
 * modules, if the kernel has any.
 */
void helper_watch_modules(struct helper_instance *helper);
/* Never waits. */
bool helper_next_load(struct helper_instance *helper, struct module_load *ret);

#endif
