/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Appends whole chunks to a .part stream, from any thread. A chunk that fails is taken back, so a
 * smaller one may still fit. Errors are negative errnos, and are not reported.
 */
#ifndef INLAY_FORMAT_PART_WRITER_H
#define INLAY_FORMAT_PART_WRITER_H

#include "format/part/part.h"

struct part_writer;

/* @fd is an empty regular file, not opened with O_APPEND, and remains the caller's. */
int part_writer_new(int fd, struct part_writer **ret);
/* The same for a stream of whole chunks that another writer has finished with. */
int part_writer_resume(int fd, struct part_writer **ret);
/* Accepts NULL. */
void part_writer_free(struct part_writer *part);
DEFINE_RELEASE(part_writer_release, struct part_writer *, part_writer_free)

/* The length of the whole chunks written so far. Never waits. */
uint64_t part_writer_size(const struct part_writer *part);

/* Sets the size in @header. */
int part_writer_append(struct part_writer *part, struct chunk_header header, const void *data,
		       size_t len);

#endif
