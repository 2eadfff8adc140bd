/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every change to tracefs goes through a journal, which writes down how to undo it before making
 * it. Whoever finds the journal of a process that has died plays it back: see recovery.h. All
 * errors are reported here. Nothing is changed once tracing_check() fails.
 */
#ifndef INLAY_CAPTURE_JOURNAL_JOURNAL_H
#define INLAY_CAPTURE_JOURNAL_JOURNAL_H

#include "capture/tracefs/tracing.h"

struct journal;

/*
 * Undoes dead runs, then starts a journal. Until journal_settled(), no other inlay
 * can change or restore anything. A dead run's instance that cannot be removed is no error.
 */
int journal_open(const struct tracing *tracing, struct journal **ret);
/* A journal that prints each change as a shell command, and makes none. */
int journal_open_dry(const struct tracing *tracing, struct journal **ret);
bool journal_is_dry(const struct journal *journal);
/* Notes what the saved files hold now, so that a recovery can tell what others have changed. */
int journal_settled(struct journal *journal);
/* Undoes all changes, and frees the journal. What fails is left for a recovery. Accepts NULL. */
int journal_close(struct journal *journal);

int journal_make_instance(struct journal *journal, const char *path);
/* Has the file's present value restored, or the one that a living inlay found there. */
int journal_save(struct journal *journal, const char *path);
/* Takes back the last journal_save(). */
int journal_forget(struct journal *journal);
/* Has the file emptied. */
int journal_clear_later(struct journal *journal, const char *path);
/* For a file that was saved, or that lies in an instance of one's own. */
int journal_write(struct journal *journal, const char *path, const char *value);
/* Saves and writes, unless the file has that value and will keep it. */
int journal_set(struct journal *journal, const char *path, const char *value);
/* Whether another living inlay will restore @path when it ends. */
bool journal_is_held(const struct journal *journal, const char *path);

#endif
