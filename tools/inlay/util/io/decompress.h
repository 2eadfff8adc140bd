/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * gzip, xz and zstd behind one interface. To read a compressed file, use stream.h instead.
 *
 * Nothing here reports. -EOPNOTSUPP means that inlay was built without the library, and -EBADMSG
 * that the data is corrupt.
 */
#ifndef INLAY_UTIL_IO_DECOMPRESS_H
#define INLAY_UTIL_IO_DECOMPRESS_H

#include <stdbool.h>
#include <stddef.h>

#include "util/io/converter.h"

enum compression {
	COMPRESSION_NONE,
	COMPRESSION_GZIP, /* zlib's own framing is read too */
	COMPRESSION_XZ,
	COMPRESSION_ZSTD,
};

/* The longest magic number. */
#define COMPRESSION_MAGIC_SIZE 6

enum compression compression_detect(const void *data, size_t len);
/* "gzip", "xz" or "zstd", which is also the name of the program; NULL for none. */
const char *compression_name(enum compression kind);

/* The converter takes any number of concatenated members. */
int decompress_converter_new(enum compression kind, struct converter **ret);
/* All of @in must give exactly @out_len bytes. */
int decompress_buffer(enum compression kind, const void *in, size_t in_len, void *out,
		      size_t out_len);

#endif
