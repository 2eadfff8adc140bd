/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a journal's text is kept: as markers in the buffer of the instance inlay-PID-journal. It
 * thus lasts as long as the changes that it tells of, and every container sees the same one. Its
 * process holds a lock on the instance while it lives. Errors are reported here.
 */
#ifndef INLAY_CAPTURE_JOURNAL_STORE_H
#define INLAY_CAPTURE_JOURNAL_STORE_H

#include <sys/types.h>

#include "capture/tracefs/tracing.h"
#include "util/io/writer.h"

struct tracing_path store_path(pid_t pid);
/* Returns the fd that holds the lock, and keeps the instance from being removed. */
int store_create(struct tracing *tracing, pid_t pid);
/* Replaces the text from @offset on. After a failure, any first part of @text may be there. */
int store_write(struct tracing *tracing, pid_t pid, size_t offset, const char *text);
/*
 * Sizes the buffer for a text of that length. On Linux 6.1, to size any buffer keeps the
 * top-level one from expanding at its first use, so call this only once that one's size is saved.
 */
int store_fit(struct tracing *tracing, pid_t pid, size_t text_len);
/* Adds nothing to @text if there is no such instance, or if its buffer was emptied. */
int store_read(struct tracing *tracing, pid_t pid, struct writer *text);
/* Returns 1, 0, or a negative errno. */
int store_is_locked(struct tracing *tracing, pid_t pid);
int store_remove(struct tracing *tracing, pid_t pid);

#endif
