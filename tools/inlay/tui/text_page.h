/* SPDX-License-Identifier: GPL-2.0-only */
/* A page of text in place of the views: the help, or the notes on the input. */
#ifndef INLAY_TUI_TEXT_PAGE_H
#define INLAY_TUI_TEXT_PAGE_H

#include "util/containers/array.h"

/* Shows @lines, wrapped, until a key is pressed that does not scroll. */
void text_page_show(const char *title, const struct strlist *lines);

#endif
