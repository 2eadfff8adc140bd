/* SPDX-License-Identifier: GPL-2.0-only */
/* An output file that replaces an earlier one only when it is complete. */
#ifndef INLAY_UTIL_IO_OUTFILE_H
#define INLAY_UTIL_IO_OUTFILE_H

#include <sys/types.h>

#include "util/containers/array.h"
#include "util/io/writer.h"

struct outfile {
	struct writer writer;
	char *target; /* NULL when written in place */
	char *temporary; /* NULL then, and while the file has no name */
};

/*
 * A @path of NULL or "-" is standard output. That, a device and a pipe are written in place.
 * The umask limits @mode, and so does the mode of a file that is replaced.
 * Reports its errors, as does outfile_commit().
 */
int outfile_open(struct outfile *file, const char *path, mode_t mode);
/* Reports and fails if writing to @path would replace @input, where "-" is standard input. */
int outfile_spare(const char *path, const char *input);
/* The same for each of @inputs, and for any ELF file: debug info is also found by searching. */
int outfile_spare_debuginfo(const char *path, const struct strlist *inputs);
int outfile_commit(struct outfile *file);
/* Removes what was not committed. Accepts a zeroed file, so it is usable as a guard. */
void outfile_discard(struct outfile *file);

#endif
