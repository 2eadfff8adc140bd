/* SPDX-License-Identifier: GPL-2.0-only */
/* What has been read of a kernel's machine code so far. It is kept with the symbols. */
#ifndef INLAY_INFER_CODE_H
#define INLAY_INFER_CODE_H

#include "infer/reach.h"

struct analysis {
	struct program *program;
	struct reach untraced; /* looks through what the tracer cannot see */
	struct reach any; /* looks through every function */
	bool has_noted_filter;
};

/* NULL if out of memory. */
struct analysis *analysis_of(struct symbols *symbols);

/* The name that routines know @func by, whichever alias the trace has. Also finds its symbol. */
int analysis_name(struct symbols *symbols, const struct func_ref *func, const char **name,
		  const struct symbol **symbol);

#endif
