/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Remembers what a piece of text meant, so that it is parsed and interned once. It forgets all
 * when it grows too large, so a value lasts only until the next memo_add(). A zeroed memo is empty.
 */
#ifndef INLAY_INPUT_TEXT_MEMO_H
#define INLAY_INPUT_TEXT_MEMO_H

#include "input/scan.h"
#include "util/containers/arena.h"
#include "util/containers/hash.h"

struct memo_slot {
	uint32_t hash, len;
	char *key; /* its value lies just before it */
};

struct memo {
	struct memo_slot *slots;
	size_t capacity, count, size;
	struct arena arena;
};

/* The hash for memo_find(). It also starts the load, so that several can be under way at once. */
static inline uint32_t memo_announce(const struct memo *memo, struct slice key)
{
	uint32_t hash = hash_bytes(key.at, slice_len(key));

	if (memo->count)
		__builtin_prefetch(&memo->slots[hash & (memo->capacity - 1)]);
	return hash;
}

/* The value of @value_size bytes, or NULL. The size is the same for all keys of a memo. */
static inline void *memo_find(const struct memo *memo, struct slice key, uint32_t hash,
			      size_t value_size)
{
	size_t len = slice_len(key);

	if (!memo->count)
		return NULL;
	for (size_t i = hash;; i++) {
		const struct memo_slot *slot = &memo->slots[i & (memo->capacity - 1)];

		if (!slot->key)
			return NULL;
		if (slot->hash == hash && slot->len == len && !memcmp(slot->key, key.at, len))
			return slot->key - value_size;
	}
}

static inline void *memo_get(const struct memo *memo, struct slice key, size_t value_size)
{
	return memo_find(memo, key, memo_announce(memo, key), value_size);
}

/* Adds a key that is absent. Returns its zeroed value, or NULL if out of memory. */
void *memo_add(struct memo *memo, struct slice key, size_t value_size);
void memo_clear(struct memo *memo);

#endif
