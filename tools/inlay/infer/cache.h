/* SPDX-License-Identifier: GPL-2.0-only */
/* What has been read of a kernel's machine code so far. It is kept with the symbols. */
#ifndef INLAY_INFER_CACHE_H
#define INLAY_INFER_CACHE_H

#include "infer/reach.h"

struct code_cache {
	struct program program;
	struct reach untraced; /* looks through what the tracer cannot see */
	struct reach any; /* looks through every function */
	bool has_noted_filter; /* the user is told once, however often the trace is read */
};

/* NULL if out of memory. */
struct code_cache *code_cache_of(struct symbols *symbols);

#endif
