// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/map.h"

#include <errno.h>
#include <stdlib.h>

static struct map_entry *find_slot(const struct map *map, uint64_t key1, uint64_t key2)
{
	for (size_t i = hash_pair(key1, key2);; i++) {
		struct map_entry *entry = &map->entries[i & (map->capacity - 1)];

		if (!entry->value || (entry->key1 == key1 && entry->key2 == key2))
			return entry;
	}
}

static int grow(struct map *map)
{
	struct map bigger = { .capacity = map->capacity ? 2 * map->capacity : 16,
			      .count = map->count };

	bigger.entries = calloc(bigger.capacity, sizeof(*bigger.entries));
	if (!bigger.entries)
		return -ENOMEM;
	map_for_each(entry, map)
		*find_slot(&bigger, entry->key1, entry->key2) = *entry;
	free(map->entries);
	*map = bigger;
	return 0;
}

int map_put(struct map *map, uint64_t key1, uint64_t key2, void *value)
{
	struct map_entry *entry;

	if (2 * map->count >= map->capacity && grow(map))
		return -ENOMEM;
	entry = find_slot(map, key1, key2);
	map->count += !entry->value;
	*entry = (struct map_entry){ key1, key2, value };
	return 0;
}

void *map_remove(struct map *map, uint64_t key1, uint64_t key2)
{
	size_t mask = map->capacity - 1, hole;
	void *value = map_get(map, key1, key2);

	if (!value)
		return NULL;

	/* Pull back the entries that had to probe past this one. */
	hole = find_slot(map, key1, key2) - map->entries;
	for (size_t i = (hole + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
		size_t home = hash_pair(map->entries[i].key1, map->entries[i].key2) & mask;

		if (((i - home) & mask) >= ((i - hole) & mask)) {
			map->entries[hole] = map->entries[i];
			hole = i;
		}
	}
	map->entries[hole].value = NULL;
	map->count--;
	return value;
}

struct map_entry *map_next(const struct map *map, struct map_entry *previous)
{
	for (size_t i = previous ? (size_t)(previous - map->entries) + 1 : 0; i < map->capacity;
	     i++) {
		if (map->entries[i].value)
			return &map->entries[i];
	}
	return NULL;
}

void map_clear(struct map *map)
{
	free(map->entries);
	*map = (struct map){};
}

void *map_get_or_new(struct map *map, uint64_t key1, uint64_t key2, struct arena *arena,
		     size_t size)
{
	void *value = map_get(map, key1, key2);

	if (value)
		return value;
	value = arena_alloc(arena, size);
	return value && !map_put(map, key1, key2, value) ? value : NULL;
}
