/* SPDX-License-Identifier: GPL-2.0-only */
/* A map from two pointers that keeps its order, so that the same run stores the same bytes. */
#ifndef INLAY_SYMBOLS_MEMO_H
#define INLAY_SYMBOLS_MEMO_H

#include <errno.h>

#include "util/array.h"
#include "util/compiler.h"
#include "util/map.h"

/* A zeroed memo is empty. */
struct memo {
	struct map map;
	void **values;
	size_t count, capacity;
};

static inline void *memo_get(const struct memo *memo, const void *key1, const void *key2)
{
	return map_get(&memo->map, map_key(key1), map_key(key2));
}

static inline int memo_put(struct memo *memo, const void *key1, const void *key2, void *value)
{
	if (array_reserve(&memo->values, &memo->capacity, memo->count + 1))
		return -ENOMEM;
	memo->values[memo->count++] = value;
	return map_put(&memo->map, map_key(key1), map_key(key2), value);
}

static inline void memo_clear(struct memo *memo)
{
	map_clear(&memo->map);
	free(memo->values);
}

#endif
