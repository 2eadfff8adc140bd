/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A binary heap in an array that the caller keeps: no item comes before the first. The functions
 * are inline, so that the compiler can inline the order too.
 */
#ifndef INLAY_UTIL_CONTAINERS_HEAP_H
#define INLAY_UTIL_CONTAINERS_HEAP_H

#include <stdbool.h>
#include <string.h>

struct heap_type {
	size_t item_size;
	bool (*is_before)(const void *a, const void *b);
};

static inline void *heap_item(const struct heap_type *type, void *items, size_t index)
{
	return (char *)items + index * type->item_size;
}

/* The earlier child of @parent, or an index not below @count if it has none. */
static inline size_t heap_child(const struct heap_type *type, void *items, size_t count,
				size_t parent)
{
	size_t left = 2 * parent + 1;

	return left + (left + 1 < count && type->is_before(heap_item(type, items, left + 1),
							   heap_item(type, items, left)));
}

/* Adds *@item to @count items. The array must have room for it. */
static inline void heap_add(const struct heap_type *type, void *items, size_t count,
			    const void *item)
{
	size_t hole = count;

	for (; hole && type->is_before(item, heap_item(type, items, (hole - 1) / 2));
	     hole = (hole - 1) / 2)
		memcpy(heap_item(type, items, hole), heap_item(type, items, (hole - 1) / 2),
		       type->item_size);
	memcpy(heap_item(type, items, hole), item, type->item_size);
}

/* Drops the first of @count items, and adds *@item, which must not lie in the array. */
static inline void heap_replace_first(const struct heap_type *type, void *items, size_t count,
				      const void *item)
{
	size_t hole = 0, child;

	while ((child = heap_child(type, items, count, hole)) < count &&
	       type->is_before(heap_item(type, items, child), item)) {
		memcpy(heap_item(type, items, hole), heap_item(type, items, child),
		       type->item_size);
		hole = child;
	}
	memcpy(heap_item(type, items, hole), item, type->item_size);
}

#endif
