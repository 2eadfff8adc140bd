/* SPDX-License-Identifier: GPL-2.0-only */
/* What tells a run from its copies, and a whole run from a part of one. */
#ifndef INLAY_SESSION_DIFF_OUTLINE_H
#define INLAY_SESSION_DIFF_OUTLINE_H

#include "analysis/diff/series.h"
#include "input/source.h"

/* Reads @source to its end. The counts of folded text repeat by nature if it @counts_calls. */
int outline_read(struct source *source, bool counts_calls, struct outline *ret);

#endif
