// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/utf16.h"

#include <errno.h>
#include <stdint.h>

#define BYTE_ORDER_MARK 0xfeff
#define REPLACEMENT 0xfffd
#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00
#define SURROGATE_BITS 10
#define UTF8_MAX 4

struct utf16_converter {
	struct converter converter;
	enum utf16_order order;
};

static uint32_t unit_at(const char *at, enum utf16_order order)
{
	uint32_t first = (uint8_t)at[0], second = (uint8_t)at[1];

	return order == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static bool is_surrogate(uint32_t unit, uint32_t half)
{
	return unit >> SURROGATE_BITS == half >> SURROGATE_BITS;
}

static bool starts_as(const char *data, size_t len, enum utf16_order order)
{
	if (len >= 2 && unit_at(data, order) == BYTE_ORDER_MARK)
		return true;
	if (len < UTF16_DETECT_SIZE)
		return false;
	for (size_t i = 0; i < UTF16_DETECT_SIZE; i += 2)
		if (unit_at(data + i, order) < '\t' || unit_at(data + i, order) > '~')
			return false;
	return true;
}

enum utf16_order utf16_detect(const void *data, size_t len)
{
	if (starts_as(data, len, UTF16_LITTLE))
		return UTF16_LITTLE;
	return starts_as(data, len, UTF16_BIG) ? UTF16_BIG : UTF16_NONE;
}

static size_t put_utf8(char *out, uint32_t code)
{
	static const uint8_t leads[] = { [1] = 0, [2] = 0xc0, [3] = 0xe0, [4] = 0xf0 };
	size_t len = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	for (size_t i = len - 1; i; i--, code >>= 6)
		out[i] = 0x80 | (code & 0x3f);
	out[0] = leads[len] | code;
	return len;
}

static int utf16_run(struct converter *converter, struct converter_io *io)
{
	enum utf16_order order = container_of(converter, struct utf16_converter, converter)->order;

	while (io->in_len >= 2 && io->out_len >= UTF8_MAX) {
		uint32_t code = unit_at(io->in, order);
		bool high = is_surrogate(code, HIGH_SURROGATE);
		size_t consumed = 2;

		if (high && io->in_len < 4)
			break;
		if (high && is_surrogate(unit_at(io->in + 2, order), LOW_SURROGATE)) {
			code = 0x10000 + ((code - HIGH_SURROGATE) << SURROGATE_BITS) +
			       (unit_at(io->in + 2, order) - LOW_SURROGATE);
			consumed = 4;
		} else if (high || is_surrogate(code, LOW_SURROGATE)) {
			code = REPLACEMENT;
		}
		converter_advance(io, consumed, put_utf8(io->out, code));
	}
	return 0;
}

int utf16_converter_new(enum utf16_order order, struct converter **ret)
{
	struct utf16_converter *utf16 = malloc(sizeof(*utf16));

	if (!utf16)
		return -ENOMEM;
	utf16->converter = (struct converter){ .name = "UTF-16", .run = utf16_run };
	utf16->order = order;
	*ret = &utf16->converter;
	return 0;
}
