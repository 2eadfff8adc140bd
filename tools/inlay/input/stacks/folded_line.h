/* SPDX-License-Identifier: GPL-2.0-only */
/* The count at the end of a line of folded text. */
#ifndef INLAY_INPUT_STACKS_FOLDED_LINE_H
#define INLAY_INPUT_STACKS_FOLDED_LINE_H

#include "input/scan.h"

/* Takes blanks and a count off the end of @text, provided that something is left. */
bool folded_strip_count(struct slice *text, double *ret);

#endif
