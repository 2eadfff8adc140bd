/* SPDX-License-Identifier: GPL-2.0-only */
/* The terminal browser. */
#ifndef INLAY_TUI_BROWSER_H
#define INLAY_TUI_BROWSER_H

#include "tui/subject.h"

/*
 * Shows @subject until the user quits, a signal is caught (util/signals.h) or the terminal is gone.
 * Returns 0 or a negative errno.
 */
int browser_run(const struct browse_subject *subject, bool ascii);

#endif
