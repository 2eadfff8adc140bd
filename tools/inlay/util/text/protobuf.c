// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/protobuf.h"

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_LENGTH = 2,
};

void protobuf_varint(struct writer *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		writer_char(out, (char)(value | 0x80));
	writer_char(out, (char)value);
}

void protobuf_uint(struct writer *out, unsigned int field, uint64_t value)
{
	if (!value)
		return;
	protobuf_varint(out, field << 3 | WIRE_VARINT);
	protobuf_varint(out, value);
}

void protobuf_move(struct writer *out, unsigned int field, struct writer *content)
{
	protobuf_varint(out, field << 3 | WIRE_LENGTH);
	protobuf_varint(out, content->len);
	writer_bytes(out, content->data, content->len);
	if (!out->err)
		out->err = content->err;
	content->len = 0;
}
