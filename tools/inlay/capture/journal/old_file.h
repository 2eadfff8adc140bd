/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The journals that version 0.1 has left. Each is a file, /run/inlay/PID.journal, which its process
 * keeps locked. Errors are reported here.
 */
#ifndef INLAY_CAPTURE_JOURNAL_OLD_FILE_H
#define INLAY_CAPTURE_JOURNAL_OLD_FILE_H

#include <sys/types.h>

#include "capture/journal/undo.h"

#define OLD_FILE_DIRECTORY "/run/inlay"

/* Returns 1 if the run lives, 0 if not, or a negative errno. A file of another boot is empty. */
int old_file_load(pid_t pid, struct undo *undo);
/* Removes the file if all of @undo is done, and else notes in it what is. */
void old_file_update(pid_t pid, const struct undo *undo);

#endif
