/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Remembers a value for a string of bytes, so that it is worked out once. A memo may forget at any
 * memo_add(), and its values last only until then. A zeroed memo is empty, and has no limit.
 */
#ifndef INLAY_UTIL_CONTAINERS_MEMO_H
#define INLAY_UTIL_CONTAINERS_MEMO_H

#include "util/containers/arena.h"
#include "util/containers/map.h"

struct memo {
	size_t limit; /* it starts afresh when it has this many keys */
	struct map keys; /* by hash and length; each key's value lies just before it */
	struct arena arena;
};

/* The value of @value_size bytes, or NULL. The size is the same for all keys of a memo. */
static inline void *memo_get(const struct memo *memo, const char *key, size_t len,
			     size_t value_size)
{
	char *known = map_get(&memo->keys, hash_bytes(key, len), len);

	return known && !memcmp(known, key, len) ? known - value_size : NULL;
}

/* Adds a key that is absent. Returns its zeroed value, or NULL if out of memory. */
void *memo_add(struct memo *memo, const char *key, size_t len, size_t value_size);
void memo_clear(struct memo *memo);

#endif
