/* SPDX-License-Identifier: GPL-2.0-only */
/* A map from two pointers that keeps its order, so that the same run stores the same bytes. */
#ifndef INLAY_UTIL_CONTAINERS_ORDERED_MAP_H
#define INLAY_UTIL_CONTAINERS_ORDERED_MAP_H

#include <errno.h>

#include "util/compiler.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

/* A zeroed map is empty. */
struct ordered_map {
	struct map map;
	void **values;
	size_t count, capacity;
};

static inline void *ordered_map_get(const struct ordered_map *ordered, const void *key1,
				    const void *key2)
{
	return map_get(&ordered->map, map_key(key1), map_key(key2));
}

static inline int ordered_map_put(struct ordered_map *ordered, const void *key1, const void *key2,
				  void *value)
{
	if (array_reserve(&ordered->values, &ordered->capacity, ordered->count + 1))
		return -ENOMEM;
	ordered->values[ordered->count++] = value;
	return map_put(&ordered->map, map_key(key1), map_key(key2), value);
}

static inline void ordered_map_clear(struct ordered_map *ordered)
{
	map_clear(&ordered->map);
	free(ordered->values);
}

#endif
