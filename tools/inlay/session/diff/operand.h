/* SPDX-License-Identifier: GPL-2.0-only */
/* What an operand of "inlay diff" names: one run, a directory of runs, or a suite. */
#ifndef INLAY_SESSION_DIFF_OPERAND_H
#define INLAY_SESSION_DIFF_OPERAND_H

#include <stdbool.h>

#include "util/containers/array.h"

/* Interned paths, sorted. Names that start with a dot or end in ".old" are left out. */
struct operand {
	struct strlist runs;
	struct strlist benchmarks; /* the directories in it */
};

/* Reports its errors; an empty directory is one. @ret must be zeroed, and cleared in any case. */
int operand_read(const char *path, struct operand *ret);
void operand_clear(struct operand *operand);

#endif
