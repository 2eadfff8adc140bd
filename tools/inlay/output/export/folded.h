/* SPDX-License-Identifier: GPL-2.0-only */
/* Folded stacks, as FlameGraph reads them. */
#ifndef INLAY_OUTPUT_EXPORT_FOLDED_H
#define INLAY_OUTPUT_EXPORT_FOLDED_H

#include "analysis/profile/tree.h"
#include "util/io/writer.h"

/* Writes one frame with the suffix of its kind, so that no @name can pass for anything else. */
void folded_write_name(struct writer *out, const char *name, enum frame_kind kind);
/* Writes a trace's finished tree. Returns 0 or -ENOMEM; errors of writing stay in @out. */
int folded_write(struct writer *out, const struct tree *tree);

#endif
