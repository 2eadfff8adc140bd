/* SPDX-License-Identifier: GPL-2.0-only */
/* What the outputs call each kind of frame. */
#ifndef INLAY_OUTPUT_WORDS_H
#define INLAY_OUTPUT_WORDS_H

#include "graph/frame.h"

/* "traced", "inline", "untraced" or "marker". */
const char *frame_kind_name(enum frame_kind kind);
/* What follows an added frame's name in parentheses, such as "inline, inferred"; else NULL. */
const char *frame_mark(enum frame_kind kind, unsigned int flags);

#endif
