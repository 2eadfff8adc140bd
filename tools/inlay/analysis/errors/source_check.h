/* SPDX-License-Identifier: GPL-2.0-only */
/* Settles the caveats of candidates by reading their source, where that is at hand. */
#ifndef INLAY_ANALYSIS_ERRORS_SOURCE_CHECK_H
#define INLAY_ANALYSIS_ERRORS_SOURCE_CHECK_H

#include "infer/paths/findings.h"
#include "symbols/source/source_tree.h"

/* *@ret is NULL if the file of @frame is missing, or is not the one that was compiled. */
int source_of_frame(struct source_tree *sources, const struct path_frame *frame,
		    const struct source_file **ret);
/*
 * Removes the candidates that cannot have made @error, an errno or 0 for a NULL, and sets the last line
 * of each test.
 */
int source_check(struct source_tree *sources, int error, struct findings *findings);

#endif
