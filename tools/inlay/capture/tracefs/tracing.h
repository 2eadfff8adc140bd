/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of tracefs, by their paths below its top. */
#ifndef INLAY_CAPTURE_TRACEFS_TRACING_H
#define INLAY_CAPTURE_TRACEFS_TRACING_H

#include <glob.h>
#include <stdbool.h>

#include "util/compiler.h"

struct tracing;

/*
 * Finds tracefs and makes sure that it may be written, or reports why not and the remedy. If it is
 * not mounted, uses a mount that no other process sees.
 */
int tracing_open(struct tracing **ret);
/* Takes @directory for tracefs, unchecked. */
int tracing_open_at(const char *directory, struct tracing **ret);
void tracing_close(struct tracing *tracing);
DEFINE_RELEASE(tracing_release, struct tracing *, tracing_close)

/* NULL, or a line that says that lockdown closes tracefs and one with the remedy. */
const char *tracing_lockdown_problem(void);
const char *tracing_directory(struct tracing *tracing);
bool tracing_is_private(struct tracing *tracing);

/* Reports "cannot @action FILE" with the cause, and returns an error to pass up. */
int tracing_fail(struct tracing *tracing, const char *action, const char *path, int err);

/*
 * A question such as tracing_has() is answered with "no" also if the file cannot be read, as for
 * want of an fd. That failure is kept. Call this before acting on answers: it reports and returns
 * the first one since the last call.
 */
int tracing_check(struct tracing *tracing);
/* Keeps @err for tracing_check(), unless it only says that there is no such file. Returns it. */
int tracing_note(struct tracing *tracing, const char *path, int err);
/* Drops the failure that is kept. */
void tracing_forgive(struct tracing *tracing);

/* The rest return a negative errno, and do not report it. */

bool tracing_has(struct tracing *tracing, const char *path);
/* Like glob(), with paths below the top. For failures, see tracing_check(). */
void tracing_find(struct tracing *tracing, const char *pattern, glob_t *found);
/* Returns an fd. */
int tracing_open_file(struct tracing *tracing, const char *path, int flags);
/* The caller frees *@ret. */
int tracing_read(struct tracing *tracing, const char *path, char **ret);
/* The same for a file that may not exist: NULL then. For failures, see tracing_check(). */
char *tracing_text(struct tracing *tracing, const char *path);
/* Whether the file can be read, and has @word between white space. */
bool tracing_lists(struct tracing *tracing, const char *path, const char *word);
/*
 * Replaces the content, and allocates nothing. Goes on after a line that is refused, and returns
 * -EINVAL only if there was no other error.
 */
int tracing_write(struct tracing *tracing, const char *path, const char *text);
int tracing_append(struct tracing *tracing, const char *path, const char *text);

/* Whether @item stands in @list between any of @separators, or its ends. */
bool list_has_item(const char *list, const char *separators, const char *item);

/* Returned by value, for use as an argument. */
struct tracing_path {
	char text[512];
};

__printf(1, 2) struct tracing_path tracing_path(const char *format, ...);
/* For the system calls that take no tracefs handle. */
struct tracing_path tracing_full_path(struct tracing *tracing, const char *path);

#endif
