/* SPDX-License-Identifier: GPL-2.0-only */
/* Lays out the browser's screen. */
#ifndef INLAY_TUI_DRAW_H
#define INLAY_TUI_DRAW_H

#include "tui/state.h"

/* The last line has the search pattern being @typed, unless that is NULL. Returns 0 or -ENOMEM. */
int browser_draw(struct browser *browser, const char *typed);

#endif
