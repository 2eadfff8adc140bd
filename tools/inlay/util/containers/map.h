/* SPDX-License-Identifier: GPL-2.0-only */
/* A hash table from a pair of integers, or pointers, to a pointer. A zeroed map is empty. */
#ifndef INLAY_UTIL_CONTAINERS_MAP_H
#define INLAY_UTIL_CONTAINERS_MAP_H

#include <stdint.h>

#include "util/containers/arena.h"
#include "util/containers/hash.h"

struct map_entry {
	uint64_t key1, key2;
	void *value; /* NULL in a free slot */
};

struct map {
	struct map_entry *entries;
	size_t capacity, count;
};

/* The order is arbitrary: sort before printing. The map must not change meanwhile. */
#define map_for_each(entry, map)                                        \
	for (struct map_entry * (entry) = map_next(map, NULL); (entry); \
	     (entry) = map_next(map, entry))

static inline uint64_t map_key(const void *pointer)
{
	return (uintptr_t)pointer;
}

/* NULL if the key is absent. */
static inline void *map_get(const struct map *map, uint64_t key1, uint64_t key2)
{
	if (!map->count)
		return NULL;
	for (size_t i = hash_pair(key1, key2);; i++) {
		const struct map_entry *entry = &map->entries[i & (map->capacity - 1)];

		if (!entry->value || (entry->key1 == key1 && entry->key2 == key2))
			return entry->value;
	}
}

/* Adds or replaces. @value must not be NULL. Returns 0 or -ENOMEM. */
int map_put(struct map *map, uint64_t key1, uint64_t key2, void *value);
/* The key's value, which if it is absent becomes @size zeroed bytes. NULL if out of memory. */
void *map_get_or_new(struct map *map, uint64_t key1, uint64_t key2, struct arena *arena,
		     size_t size);
/* Returns the value that was there, or NULL. */
void *map_remove(struct map *map, uint64_t key1, uint64_t key2);
struct map_entry *map_next(const struct map *map, struct map_entry *previous);
/* Leaves the map empty. The values remain the caller's. */
void map_clear(struct map *map);

#endif
