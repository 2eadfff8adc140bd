/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the user's place when an outline is made anew, with other frames or in another order. */
#ifndef INLAY_TUI_CARRY_H
#define INLAY_TUI_CARRY_H

#include "tui/outline.h"

/*
 * Unfolds in @outline what is unfolded in @old, which was made with @old_lens, and takes over its
 * zoom and its cursor. Where a line is gone, the nearest one above takes its place. 0 or -ENOMEM.
 */
int outline_carry(struct outline *outline, const struct outline *old, const struct lens *old_lens);

#endif
