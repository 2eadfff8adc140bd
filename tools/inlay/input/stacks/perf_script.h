/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of perf script, with call graphs or without. */
#ifndef INLAY_INPUT_STACKS_PERF_SCRIPT_H
#define INLAY_INPUT_STACKS_PERF_SCRIPT_H

#include "input/stacks/parser.h"

extern const struct stack_dialect perf_script_dialect;

/* Whether the cleaned line @text is one that only perf script prints. */
bool perf_script_is_typical(struct slice text);

#endif
