/* SPDX-License-Identifier: GPL-2.0-only */
/* Growing arrays: a pointer, a count and a capacity that the caller keeps. */
#ifndef INLAY_UTIL_CONTAINERS_ARRAY_H
#define INLAY_UTIL_CONTAINERS_ARRAY_H

#include <stddef.h>
#include <stdint.h>

/*
 * Makes room for @count items in the array that @items_ptr points to, and zeroes the new room.
 * Returns 0, or -ENOMEM with the array unchanged.
 */
#define array_reserve(items_ptr, capacity_ptr, count) \
	((size_t)(count) <= *(capacity_ptr) ?         \
		 0 :                                  \
		 array_grow(items_ptr, capacity_ptr, count, sizeof(**(items_ptr))))

int array_grow(void *items_ptr, size_t *capacity, size_t count, size_t item_size);
/* qsort(), but @items may be NULL when there are none. */
void array_sort(void *items, size_t count, size_t item_size,
		int (*order)(const void *, const void *));

/* How many of @count @items, which are sorted by their uint64_t @member, have it at most @key. */
#define array_count_up_to(items, count, member, key)           \
	array_count_keys_up_to(items, count, sizeof(*(items)), \
			       offsetof(__typeof__(*(items)), member), key)

size_t array_count_keys_up_to(const void *items, size_t count, size_t item_size, size_t key_offset,
			      uint64_t key);

/* Borrowed strings, in the order they were added. A zeroed list is empty. */
struct strlist {
	const char **items;
	size_t count, capacity;
};

int strlist_add(struct strlist *list, const char *string);
void strlist_clear(struct strlist *list);

#endif
