/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Buffered output to a file descriptor or to memory. The first error sticks and later writes do
 * nothing, so printing code need not check each one. A zeroed writer collects in memory.
 */
#ifndef INLAY_UTIL_IO_WRITER_H
#define INLAY_UTIL_IO_WRITER_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "util/compiler.h"

struct writer {
	char *data;
	size_t len, capacity;
	int (*drain)(const struct writer *out); /* NULL when collecting in memory */
	const char *name; /* for messages */
	int fd;
	int err; /* already reported, unless it is -ENOMEM or -EPIPE */
};

/* @fd and @name remain the caller's. */
void writer_init(struct writer *out, int fd, const char *name);
/* Writes out what is buffered. Returns the first error there was. */
int writer_flush(struct writer *out);
/* Frees the buffer without flushing, and leaves an empty writer to memory. Usable as a guard. */
void writer_clear(struct writer *out);

char *writer_make_room(struct writer *out, size_t len);

/* Room for @len bytes, or NULL after an error. Add what you use to out->len. */
static inline char *writer_reserve(struct writer *out, size_t len)
{
	if (likely(len < out->capacity - out->len))
		return out->data + out->len;
	return writer_make_room(out, len);
}

static inline void writer_bytes(struct writer *out, const void *bytes, size_t len)
{
	char *room = len ? writer_reserve(out, len) : NULL;

	if (room) {
		memcpy(room, bytes, len);
		out->len += len;
	}
}

static inline void writer_str(struct writer *out, const char *string)
{
	writer_bytes(out, string, strlen(string));
}

static inline void writer_char(struct writer *out, char c)
{
	writer_bytes(out, &c, 1);
}

void writer_repeat(struct writer *out, char c, size_t count);
/* Decimal, padded on the left with @pad to @width. Several times faster than writer_printf(). */
void writer_padded(struct writer *out, uint64_t value, size_t width, char pad);
void writer_uint(struct writer *out, uint64_t value);
void writer_int(struct writer *out, int64_t value);
/* With "0x" in front. */
void writer_hex(struct writer *out, uint64_t value);
__printf(2, 3) void writer_printf(struct writer *out, const char *format, ...);
__printf(2, 0) void writer_vprintf(struct writer *out, const char *format, va_list args);
/* What a writer to memory holds, with a NUL after it; NULL after an error. */
const char *writer_string(struct writer *out);

#endif
