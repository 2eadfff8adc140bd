/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What tells a run from its copies, and a whole run from a part of one. Copies would pass for runs
 * that agree exactly.
 */
#ifndef INLAY_ANALYSIS_DIFF_DIGEST_H
#define INLAY_ANALYSIS_DIFF_DIGEST_H

#include "analysis/diff/result.h"
#include "input/source.h"

/* Reads @source to its end. The counts of folded text repeat by nature if it @counts_calls. */
int digest_read(struct source *source, bool counts_calls, struct run_digest *ret);
/* Sets each run's is_copy from the digests, and warns. Each side keeps a run. */
int digest_mark_copies(struct result *result);

#endif
