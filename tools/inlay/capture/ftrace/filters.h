/* SPDX-License-Identifier: GPL-2.0-only */
/* From the patterns of -G, -g, -T and -N to what the kernel is told. Errors are reported here. */
#ifndef INLAY_CAPTURE_FTRACE_FILTERS_H
#define INLAY_CAPTURE_FTRACE_FILTERS_H

#include "capture/config.h"
#include "capture/ftrace/functions.h"

/* Lines for the kernel's files, never NULL. An empty list lets everything through. */
struct filters {
	char *graph, *nograph, *trace, *notrace;
	uint64_t max_depth;
};

/*
 * A pattern that matches nothing is an error. @symbols may be NULL. Where the kernel cannot be told
 * all of -G or -g, it is told less, and lets more through. Clear @filters after a failure too.
 */
int filters_resolve(struct filters *filters, const struct capture_config *config,
		    const struct functions *functions, struct symbols *symbols);
/* Usable as a guard. */
void filters_clear(struct filters *filters);

#endif
