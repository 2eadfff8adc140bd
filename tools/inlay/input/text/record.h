/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lines in the layout "comm-pid [cpu] flags time: event: ...", which trace-cmd prints for all
 * records, and the kernel for those that are no part of the graph. People cut columns off its left.
 */
#ifndef INLAY_INPUT_TEXT_RECORD_H
#define INLAY_INPUT_TEXT_RECORD_H

#include "input/text/line.h"

/* Returns whether @text has that layout. */
bool text_record_parse(struct slice text, struct text_line *line);

#endif
