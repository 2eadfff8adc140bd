// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/part.h"

#define CHECKED_SIZE 12

/* FNV-1a. */
static uint32_t check_word(const uint8_t *bytes)
{
	uint32_t hash = 0x811c9dc5;

	for (size_t i = 0; i < CHECKED_SIZE; i++)
		hash = (hash ^ bytes[i]) * 0x01000193;
	return hash;
}

void part_signature_encode(uint32_t version, uint8_t bytes[PART_SIGNATURE_SIZE])
{
	memcpy(bytes, PART_MAGIC, sizeof(PART_MAGIC)); /* the version overwrites its NUL */
	store_uint(bytes + PART_MAGIC_SIZE, version, 4, false);
}

uint32_t part_signature_version(const void *signature)
{
	return load32(signature + PART_MAGIC_SIZE, false);
}

void chunk_header_encode(const struct chunk_header *header, uint8_t bytes[CHUNK_HEADER_SIZE])
{
	store_uint(bytes, header->type, 2, false);
	store_uint(bytes + 2, header->stream, 2, false);
	store_uint(bytes + 4, header->cpu, 4, false);
	store_uint(bytes + 8, header->size, 4, false);
	store_uint(bytes + CHECKED_SIZE, check_word(bytes), 4, false);
}

bool chunk_header_decode(const uint8_t bytes[CHUNK_HEADER_SIZE], struct chunk_header *ret)
{
	if (load32(bytes + CHECKED_SIZE, false) != check_word(bytes))
		return false;
	ret->type = load16(bytes, false);
	ret->stream = load16(bytes + 2, false);
	ret->cpu = load32(bytes + 4, false);
	ret->size = load32(bytes + 8, false);
	return true;
}
