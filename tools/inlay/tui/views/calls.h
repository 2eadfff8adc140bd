/* SPDX-License-Identifier: GPL-2.0-only */
/* The view of single calls, in the order in which they began. */
#ifndef INLAY_TUI_VIEWS_CALLS_H
#define INLAY_TUI_VIEWS_CALLS_H

#include "analysis/browse/call_log.h"
#include "tui/outline.h"

extern const struct outline_ops calls_view;

/* Goes to the frame that @slowest has kept, and ends any zoom. Returns 0 or -ENOMEM. */
int calls_view_reveal(struct outline *outline, const struct slowest_call *slowest);

#endif
