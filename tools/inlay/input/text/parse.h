/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells the kinds of line apart, and reads the columns of the kernel's own graph. */
#ifndef INLAY_INPUT_TEXT_PARSE_H
#define INLAY_INPUT_TEXT_PARSE_H

#include "input/text/line.h"

/* The slices in @line point into @text. */
void text_line_parse(struct slice text, struct text_line *line);
/* The bits of enum trace_content that a call or an added frame shows. */
unsigned int line_content(const struct text_line *line);

#endif
