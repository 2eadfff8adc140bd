// SPDX-License-Identifier: GPL-2.0-only
#include "format/bytes.h"

void store_uint(void *bytes, uint64_t value, size_t size, bool big_endian)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		((uint8_t *)bytes)[big_endian ? size - 1 - i : i] = value;
}

void put_uint(struct writer *out, uint64_t value, size_t size, bool big_endian)
{
	uint8_t bytes[sizeof(value)];

	store_uint(bytes, value, size, big_endian);
	writer_bytes(out, bytes, size);
}

void put_string(struct writer *out, const char *string)
{
	if (string)
		writer_str(out, string);
	writer_char(out, '\0');
}

const char *scan_bytes(struct scanner *in, uint64_t len)
{
	const char *bytes = in->data;

	if (len > in->left) {
		in->left = 0;
		in->overrun = true;
		return NULL;
	}
	if (len)
		in->data += len;
	in->left -= len;
	return bytes;
}

uint64_t scan_uint(struct scanner *in, size_t size)
{
	const char *bytes = scan_bytes(in, size);

	return bytes ? load_uint(bytes, size, in->big_endian) : 0;
}

const char *scan_string(struct scanner *in)
{
	size_t len = in->left ? strnlen(in->data, in->left) : 0;

	return scan_bytes(in, len + 1) ?: "";
}

uint64_t scan_varint(struct scanner *in, uint64_t limit)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; shift < 64 && in->left; shift += 7) {
		uint8_t byte = *in->data++;

		in->left--;
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80 && value <= limit)
			return value;
		if (byte < 0x80)
			break;
	}
	in->overrun = true;
	return 0;
}
