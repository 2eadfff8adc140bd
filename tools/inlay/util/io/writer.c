// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/writer.h"

#include <errno.h>

#define FILE_BUFFER_SIZE ((size_t)128 << 10)

int writer_flush(struct writer *out)
{
	if (!out->drain)
		return out->err;
	if (!out->err)
		out->err = out->drain(out);
	out->len = 0;
	return out->err;
}

void writer_clear(struct writer *out)
{
	free(out->data);
	*out = (struct writer){};
}

char *writer_make_room(struct writer *out, size_t len)
{
	size_t capacity;
	char *data;

	if (writer_flush(out))
		return NULL;
	if (len < out->capacity - out->len)
		return out->data + out->len;

	capacity = max(out->len + len + 1, out->drain ? FILE_BUFFER_SIZE : 2 * out->capacity + 64);
	data = len < SIZE_MAX / 2 ? realloc(out->data, capacity) : NULL;
	if (!data) {
		out->err = -ENOMEM;
		return NULL;
	}
	out->data = data;
	out->capacity = capacity;
	return data + out->len;
}

void writer_repeat(struct writer *out, char c, size_t count)
{
	char *room = writer_reserve(out, count);

	if (room) {
		memset(room, c, count);
		out->len += count;
	}
}

void writer_padded(struct writer *out, uint64_t value, size_t width, char pad)
{
	size_t digits = 1, len;
	char *room;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		digits++;
	len = max(digits, width);
	room = writer_reserve(out, len);
	if (!room)
		return;
	out->len += len;
	for (; digits; digits--, value /= 10)
		room[--len] = '0' + value % 10;
	while (len)
		room[--len] = pad;
}

void writer_uint(struct writer *out, uint64_t value)
{
	writer_padded(out, value, 0, ' ');
}

void writer_int(struct writer *out, int64_t value)
{
	if (value < 0)
		writer_char(out, '-');
	writer_uint(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void writer_hex(struct writer *out, uint64_t value)
{
	char text[18], *at = text + sizeof(text);

	do {
		*--at = "0123456789abcdef"[value & 15];
		value >>= 4;
	} while (value);
	*--at = 'x';
	*--at = '0';
	writer_bytes(out, at, text + sizeof(text) - at);
}

void writer_vprintf(struct writer *out, const char *format, va_list args)
{
	size_t size = 128;

	for (char *room; (room = writer_reserve(out, size));) {
		va_list copy;
		int len;

		va_copy(copy, args);
		len = vsnprintf(room, size, format, copy);
		va_end(copy);
		if (len < 0) {
			out->err = -ENOMEM;
			return;
		}
		if ((size_t)len < size) {
			out->len += len;
			return;
		}
		size = (size_t)len + 1;
	}
}

void writer_printf(struct writer *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	writer_vprintf(out, format, args);
	va_end(args);
}

const char *writer_string(struct writer *out)
{
	char *end = writer_reserve(out, 1);

	if (!end || out->err)
		return NULL;
	*end = '\0';
	return out->data;
}
