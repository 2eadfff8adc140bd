/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the runs that are there twice. They would pass for runs that agree exactly. */
#ifndef INLAY_ANALYSIS_DIFF_COPIES_H
#define INLAY_ANALYSIS_DIFF_COPIES_H

#include "analysis/diff/result.h"

/* Sets each run's is_copy, and warns. The runs need their outlines. Each side keeps a run. */
int copies_mark(struct result *result);

#endif
