/* SPDX-License-Identifier: GPL-2.0-only */
/* Integers and strings in binary formats, of either byte order and any alignment. */
#ifndef INLAY_FORMAT_BYTES_H
#define INLAY_FORMAT_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "util/io/writer.h"

#define HOST_BIG_ENDIAN (__BYTE_ORDER == __BIG_ENDIAN)

static inline uint16_t load16(const void *bytes, bool big_endian)
{
	uint16_t value;

	memcpy(&value, bytes, sizeof(value));
	return big_endian ? be16toh(value) : le16toh(value);
}

static inline uint32_t load32(const void *bytes, bool big_endian)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return big_endian ? be32toh(value) : le32toh(value);
}

static inline uint64_t load64(const void *bytes, bool big_endian)
{
	uint64_t value;

	memcpy(&value, bytes, sizeof(value));
	return big_endian ? be64toh(value) : le64toh(value);
}

/* 0 for a @size other than 1, 2, 4 and 8. */
static inline uint64_t load_uint(const void *bytes, size_t size, bool big_endian)
{
	if (likely(size == 8))
		return load64(bytes, big_endian);
	if (size == 4)
		return load32(bytes, big_endian);
	if (size == 2)
		return load16(bytes, big_endian);
	return size == 1 ? *(const uint8_t *)bytes : 0;
}

void store_uint(void *bytes, uint64_t value, size_t size, bool big_endian);
void put_uint(struct writer *out, uint64_t value, size_t size, bool big_endian);
/* With its NUL. NULL is the empty string. */
void put_string(struct writer *out, const char *string);

/* Reads untrusted bytes. Past the end it gives zeros and empty strings, and sets "overrun". */
struct scanner {
	const char *data;
	size_t left;
	bool big_endian;
	bool overrun;
};

/* NULL past the end. */
const char *scan_bytes(struct scanner *in, uint64_t len);
uint64_t scan_uint(struct scanner *in, size_t size);
/* Up to and including a NUL. */
const char *scan_string(struct scanner *in);
/* A varint that is cut off, or above @limit, reads as 0 and counts as an overrun. */
uint64_t scan_varint(struct scanner *in, uint64_t limit);

#endif
