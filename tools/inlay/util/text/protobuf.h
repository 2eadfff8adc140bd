/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the wire format of protocol buffers. Errors stick in the writer. */
#ifndef INLAY_UTIL_TEXT_PROTOBUF_H
#define INLAY_UTIL_TEXT_PROTOBUF_H

#include "util/io/writer.h"

/* A bare number, as in a packed repeated field. */
void protobuf_varint(struct writer *out, uint64_t value);
/* Leaves out 0, which is the default of every field. */
void protobuf_uint(struct writer *out, unsigned int field, uint64_t value);
/* Moves what @content has collected into a string, message or packed field, and empties it. */
void protobuf_move(struct writer *out, unsigned int field, struct writer *content);

#endif
