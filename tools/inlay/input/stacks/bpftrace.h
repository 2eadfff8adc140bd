/* SPDX-License-Identifier: GPL-2.0-only */
/* The maps that bpftrace prints, as far as a stack is among their keys: "@name[KEY, ...]: COUNT". */
#ifndef INLAY_INPUT_STACKS_BPFTRACE_H
#define INLAY_INPUT_STACKS_BPFTRACE_H

#include "input/stacks/parser.h"

extern const struct stack_dialect bpftrace_dialect;

/* Whether the cleaned and trimmed line @text starts an entry that goes on in the next line. */
bool bpftrace_opens_stack(struct slice text);
/* Whether it ends one. */
bool bpftrace_closes_stack(struct slice text);

#endif
