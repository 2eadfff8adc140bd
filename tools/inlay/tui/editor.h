/* SPDX-License-Identifier: GPL-2.0-only */
/* Hands the terminal to the user's editor. */
#ifndef INLAY_TUI_EDITOR_H
#define INLAY_TUI_EDITOR_H

/* $VISUAL, $EDITOR or vi: a command for the shell. */
const char *editor_command(void);
/* Waits for it to end. Returns its status as the shell would give it, or a negative errno. */
int editor_run(const char *path, unsigned int line);

#endif
