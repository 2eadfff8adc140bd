/* SPDX-License-Identifier: GPL-2.0-only */
/* Plain file input and output. Nothing here reports an error unless it says so. */
#ifndef INLAY_UTIL_IO_FILE_H
#define INLAY_UTIL_IO_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Returns 0 or a negative errno. */
int file_write_all(int fd, const void *data, size_t len);
/* Reads exactly @len bytes. Returns 0, -ENODATA if the file ends first, or a negative errno. */
int file_read_at(int fd, void *data, size_t len, uint64_t offset);
/*
 * Reads a whole file, in /proc or /sys too, and adds a NUL. The caller frees *@ret.
 * Returns the length, or a negative errno.
 */
ssize_t file_read_all(const char *path, char **ret);
/* An empty file without a name, in $TMPDIR, /var/tmp or /tmp. Returns an fd, or reports. */
int file_open_temporary(void);

#endif
