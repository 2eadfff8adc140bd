/* SPDX-License-Identifier: GPL-2.0-only */
/* Many files of tracefs do not take back what they show. This gives their value as it is written. */
#ifndef INLAY_CAPTURE_TRACEFS_FILE_VALUE_H
#define INLAY_CAPTURE_TRACEFS_FILE_VALUE_H

#include "capture/tracefs/tracing.h"

struct assignment {
	const char *file, *value;
};

/*
 * Lines without a last newline; a list that is not in force is empty. The caller frees *@ret.
 * Returns 0 or a negative errno, unreported.
 */
int setting_read(const struct tracing *tracing, const char *path, char **ret);
/*
 * The same without the functions of modules, which the kernel adds to a list and takes from it as
 * modules come and go.
 */
int setting_read_steady(const struct tracing *tracing, const char *path, char **ret);
bool setting_lists_tasks(const char *path);
/* False also if it cannot be read, or if reading cannot tell. */
bool setting_is(const struct tracing *tracing, const char *path, const char *value);

#endif
