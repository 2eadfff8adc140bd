/* SPDX-License-Identifier: GPL-2.0-only */
/* Folded stacks, as FlameGraph reads them. */
#ifndef INLAY_OUTPUT_EXPORT_FOLDED_H
#define INLAY_OUTPUT_EXPORT_FOLDED_H

#include "analysis/profile/tree.h"
#include "util/io/writer.h"

/* Writes one frame with the suffix of its kind, so that no @name can pass for anything else. */
void folded_write_name(struct writer *out, const char *name, enum frame_kind kind);
/*
 * Each line ends in the weight or, with @all_metrics, in a count for each metric. @tree must be
 * finished and clamped. Returns 0 or -ENOMEM; errors of writing stay in @out.
 */
int folded_write(struct writer *out, const struct tree *tree, bool all_metrics);

#endif
