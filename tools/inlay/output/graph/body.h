/* SPDX-License-Identifier: GPL-2.0-only */
/* What the lines of the call graph say, to the right of their columns. */
#ifndef INLAY_OUTPUT_GRAPH_BODY_H
#define INLAY_OUTPUT_GRAPH_BODY_H

#include "graph/frame.h"
#include "output/graph/style.h"
#include "symbols/symbols.h"
#include "util/io/writer.h"

/* @signature may be NULL. Without @exit it is an entry, without @entry an exit, else a leaf. */
void body_print_call(struct writer *out, const struct graph_style *style, const struct frame *frame,
		     const struct event *entry, const struct event *exit,
		     const struct signature *signature);
/* A comment, or an exit that closes nothing. */
void body_print_other(struct writer *out, const struct graph_style *style,
		      const struct event *event);
/* For an added frame and those that it is FRAME_JOINED to. */
void body_print_opening(struct writer *out, const struct graph_style *style,
			const struct frame *frame);
void body_print_closing(struct writer *out, const struct graph_style *style,
			const struct frame *frame);
void body_print_position(struct writer *out, const struct position *position);

/* Parts of a line that stand out in colour. */
enum highlight {
	HIGHLIGHT_NONE,
	HIGHLIGHT_INLINE,
	HIGHLIGHT_UNTRACED,
	HIGHLIGHT_ASIDE,
	HIGHLIGHT_ERROR,
};

void body_highlight(struct writer *out, const struct graph_style *style, enum highlight highlight);

#endif
