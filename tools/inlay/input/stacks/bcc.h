/* SPDX-License-Identifier: GPL-2.0-only */
/* The stacks that bcc's profile, offcputime, stackcount and the like print: frames, task, count. */
#ifndef INLAY_INPUT_STACKS_BCC_H
#define INLAY_INPUT_STACKS_BCC_H

#include "input/stacks/parser.h"

extern const struct stack_dialect bcc_dialect;

/* These take a cleaned and trimmed line. */
bool bcc_is_banner(struct slice text);
bool bcc_is_task(struct slice text);
bool bcc_is_count(struct slice text);

#endif
