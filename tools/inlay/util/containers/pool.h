/* SPDX-License-Identifier: GPL-2.0-only */
/* Many objects of one size that come and go quickly. A zeroed pool is empty. */
#ifndef INLAY_UTIL_CONTAINERS_POOL_H
#define INLAY_UTIL_CONTAINERS_POOL_H

#include "util/containers/arena.h"

struct pool {
	struct arena arena;
	void *unused;
};

/* Not zeroed. @size must be the same in every call, and hold a pointer. NULL if out of memory. */
static inline void *pool_get(struct pool *pool, size_t size)
{
	void *object = pool->unused;

	if (!object)
		return arena_alloc(&pool->arena, size);
	__builtin_memcpy(&pool->unused, object, sizeof(pool->unused));
	/* The list is in no order of address, so the CPU cannot foresee the next one. */
	for (size_t at = 0; at < size && pool->unused; at += 64)
		__builtin_prefetch((char *)pool->unused + at, 1);
	return object;
}

static inline void pool_put(struct pool *pool, void *object)
{
	__builtin_memcpy(object, &pool->unused, sizeof(pool->unused));
	pool->unused = object;
}

/* Frees every object, returned or not. */
static inline void pool_clear(struct pool *pool)
{
	arena_clear(&pool->arena);
	pool->unused = NULL;
}

#endif
