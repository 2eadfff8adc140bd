/* SPDX-License-Identifier: GPL-2.0-only */
/* Binary recordings, as sources of events: trace.dat and .part. All errors are reported here. */
#ifndef INLAY_INPUT_BINARY_H
#define INLAY_INPUT_BINARY_H

#include "input/source.h"

/* How much of a file's start binary_matches() needs. */
#define BINARY_MAGIC_SIZE 12

/* Whether a file that starts with these bytes is one. Also true if it is cut inside its magic. */
bool binary_matches(const void *start, size_t len);

/*
 * Reads the recording that is all of @fd, a regular file: copy a pipe or a compressed file to a
 * temporary one first. Works on a duplicate of @fd. Fills in all of the info, @name too.
 */
int binary_open(int fd, const char *name, const struct source_config *config, struct source **ret);

/* The writer of a .part stream that is still growing. */
struct part_feed {
	/*
	 * Waits up to @timeout_ms, which may be 0, for the stream to grow past *@size, and sets that to
	 * part_writer_size(). Returns 0, 1 once that is final, or a negative errno that it reported.
	 * Called between batches too. The reader ignores signals: it reads until the feed ends.
	 */
	int (*wait)(void *context, int timeout_ms, uint64_t *size);
	/* Called when the source is freed, but not if binary_follow() fails. May be NULL. */
	void (*close)(void *context);
	void *context;
	bool discard; /* give the disk space of what was read back, by punching holes */
};

/*
 * Like binary_open(), but returns a stream as soon as part_write_start() was called. The stream
 * sends EVENT_IDLE while it waits. @feed is copied.
 */
int binary_follow(int fd, const char *name, const struct part_feed *feed,
		  const struct source_config *config, struct source **ret);

#endif
