/* SPDX-License-Identifier: GPL-2.0-only */
/* Binary recordings, as sources of events: trace.dat and .part. All errors are reported here. */
#ifndef INLAY_INPUT_BINARY_BINARY_H
#define INLAY_INPUT_BINARY_BINARY_H

#include "format/part/feed.h"
#include "input/source.h"

/*
 * Reads the recording that is all of @fd, a regular file: copy a pipe or a compressed file to a
 * temporary one first. Works on a duplicate of @fd. Fills in all of the info, @name too.
 */
int binary_open(int fd, const char *name, const struct source_config *config, struct source **ret);

/*
 * Like binary_open(), but returns a stream as soon as part_write_start() was called. The stream
 * sends EVENT_IDLE while it waits. @feed is copied.
 */
int binary_follow(int fd, const char *name, const struct part_feed *feed,
		  const struct source_config *config, struct source **ret);

#endif
