/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds functions by a part of their name. */
#ifndef INLAY_TUI_SEARCH_H
#define INLAY_TUI_SEARCH_H

#include "tui/state.h"

/* Case matters only if @pattern has a capital. It may have the shell's wildcards. */
bool search_matches_row(const char *pattern, const struct outline_row *row);
/* Goes to the next match of the browser's pattern, or says why not. Returns 0 or -ENOMEM. */
int search_next(struct browser *browser, bool backwards);

#endif
