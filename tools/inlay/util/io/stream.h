/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The bytes of a file or a pipe, through a window. Compression, UTF-16 and lines that end in a
 * carriage return are undone on the way. All of these functions report their errors, but for -EAGAIN.
 */
#ifndef INLAY_UTIL_IO_STREAM_H
#define INLAY_UTIL_IO_STREAM_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "util/compiler.h"

/* So many bytes past the window may be loaded, for scanning a word at a time. They hold junk. */
#define STREAM_SLACK 512
#define STREAM_WAIT (-1)

struct stream {
	const char *name; /* interned: the path, or "standard input" */
	const char *encoding; /* interned: what was undone, such as "xz"; or NULL */
	bool is_file; /* it never has to wait, and can be read again */
	bool ended; /* nothing follows the window */
	uint64_t file_done, file_size; /* as stored; the size is 0 for a pipe */

	/* The window: read, and not yet consumed. It moves only when more is read. */
	const char *data;
	size_t len;
};

/* A @path of "-" is standard input. Waits for the first line, which tells the encoding. */
int stream_open(const char *path, struct stream **ret);
/* A second reader of a file, from its start. */
int stream_reopen(const struct stream *stream, struct stream **ret);
/* Replaces the reader of a file by one at its start. */
int stream_rewind(struct stream **stream);
/* Accepts NULL. */
void stream_free(struct stream *stream);
DEFINE_RELEASE(stream_release, struct stream *, stream_free)

/*
 * Adds to the window. Returns how many bytes, 0 at the end, or -EAGAIN if none came within
 * @timeout_ms, which may be STREAM_WAIT. A pipe also ends once signals_caught() is true.
 */
ssize_t stream_fill(struct stream *stream, int timeout_ms);
/* Waits until the window has @len bytes, or the stream has ended. */
int stream_peek(struct stream *stream, size_t len);

static inline void stream_consume(struct stream *stream, size_t len)
{
	stream->data += len;
	stream->len -= len;
}

/*
 * All the plain bytes as a seekable file: the file itself where possible, else a temporary copy.
 * Nothing may have been consumed, and the stream is used up. Returns an fd that the caller closes.
 */
int stream_to_fd(struct stream *stream);
/* Replaces a pipe, of which nothing was consumed, by a temporary file. Leaves a file alone. */
int stream_spool(struct stream **stream);

#endif
