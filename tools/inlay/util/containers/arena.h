/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef INLAY_UTIL_CONTAINERS_ARENA_H
#define INLAY_UTIL_CONTAINERS_ARENA_H

#include <stddef.h>

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left, block_size;
};

/* Zeroed, and aligned to 8 bytes. NULL if out of memory. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);
/* Leaves the arena empty. */
void arena_clear(struct arena *arena);

#endif
