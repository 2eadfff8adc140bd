/* SPDX-License-Identifier: GPL-2.0-only */
/* Fast hashes for tables in memory. Their values must not reach a file or an output. */
#ifndef INLAY_UTIL_CONTAINERS_HASH_H
#define INLAY_UTIL_CONTAINERS_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
	uint64_t hash = a * 0x9e3779b97f4a7c15ULL + b;

	hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93ULL;
	return hash ^ (hash >> 32);
}

static inline uint64_t hash_bytes(const void *data, size_t len)
{
	const char *bytes = data;
	uint64_t hash = len, word = 0;

	if (len < sizeof(word)) {
		for (size_t i = 0; i < len; i++)
			word = word << 8 | (unsigned char)bytes[i];
		return hash_pair(hash, word);
	}
	for (size_t i = 0; i + sizeof(word) < len; i += sizeof(word)) {
		memcpy(&word, bytes + i, sizeof(word));
		hash = ((hash << 29 | hash >> 35) + word) * 0x9e3779b97f4a7c15ULL;
	}
	memcpy(&word, bytes + len - sizeof(word), sizeof(word));
	return hash_pair(hash, word);
}

#endif
