/* SPDX-License-Identifier: GPL-2.0-only */
/* The two views of summed stacks: the merged tree, and the flat profile with its callers. */
#ifndef INLAY_TUI_VIEWS_STACKS_H
#define INLAY_TUI_VIEWS_STACKS_H

#include "analysis/browse/stack_group.h"
#include "tui/outline.h"

extern const struct outline_ops tree_view, profile_view;

/* The stacks behind a line of either. */
const struct stack_group *stack_row_group(const struct outline_row *row);

#endif
