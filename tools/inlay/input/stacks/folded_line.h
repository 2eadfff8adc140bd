/* SPDX-License-Identifier: GPL-2.0-only */
/* What tells a line of folded text from others. */
#ifndef INLAY_INPUT_STACKS_FOLDED_LINE_H
#define INLAY_INPUT_STACKS_FOLDED_LINE_H

#include "input/scan.h"

/* Takes blanks and a count off the end of @text, provided that something is left. */
bool folded_strip_count(struct slice *text, double *ret);
/* Whether @text is a task's name, frames and a count. The name may look like anything, "# x" too. */
bool folded_is_task_stack(struct slice text);

#endif
