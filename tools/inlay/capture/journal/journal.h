/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every change to tracefs goes through a journal, which writes down how to undo it before making
 * it. Whoever finds the journal of a process that has died plays it back: see recovery.h.
 *
 * The first failure sticks, and later changes do nothing, so callers need not check each one. A
 * failed read of tracefs counts too: see tracing_check(). All errors are reported here.
 */
#ifndef INLAY_CAPTURE_JOURNAL_JOURNAL_H
#define INLAY_CAPTURE_JOURNAL_JOURNAL_H

#include "capture/tracefs/tracing.h"

struct journal;

/*
 * Undoes dead runs, then starts a journal. Until journal_settle(), no other inlay can change or
 * restore anything. A dead run's instance that cannot be removed is no error.
 */
int journal_open(struct tracing *tracing, struct journal **ret);
/* A journal that prints each change as a shell command, and makes none. */
int journal_open_dry(struct tracing *tracing, struct journal **ret);
bool journal_is_dry(const struct journal *journal);
/* The first failure, or 0. */
int journal_error(struct journal *journal);
/* Fails the journal with @err, which the caller has reported. */
void journal_fail(struct journal *journal, int err);
/* Notes what the saved files hold now, so that a recovery can tell what others have changed. */
int journal_settle(struct journal *journal);
/* Undoes all changes, and frees the journal. What fails is left for a recovery. Accepts NULL. */
int journal_close(struct journal *journal);

void journal_make_instance(struct journal *journal, const char *path);
/* Has the file's present value restored, or the one that a living inlay found there. */
void journal_save(struct journal *journal, const char *path);
/* Takes back the last journal_save(), which must have succeeded. Works after a failure too. */
void journal_forget(struct journal *journal);
/* Has the file emptied. */
void journal_clear_later(struct journal *journal, const char *path);
/* For a file that was saved, or that lies in an instance of one's own. */
void journal_write(struct journal *journal, const char *path, const char *value);
/* Saves and writes, unless the file has that value and will keep it. */
void journal_set(struct journal *journal, const char *path, const char *value);
/* The value that another living inlay will give back to @path when it ends, or NULL. */
const char *journal_held_value(const struct journal *journal, const char *path);

#endif
