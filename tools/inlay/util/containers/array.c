// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/array.h"

#include <errno.h>
#include <string.h>

#include "util/compiler.h"

int array_grow(void *items_ptr, size_t *capacity, size_t count, size_t item_size)
{
	size_t grown = max(count, *capacity * 2 + 4);
	char *items;

	memcpy(&items, items_ptr, sizeof(items));
	items = reallocarray(items, grown, item_size);
	if (!items)
		return -ENOMEM;
	memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
	memcpy(items_ptr, &items, sizeof(items));
	*capacity = grown;
	return 0;
}

void array_sort(void *items, size_t count, size_t item_size,
		int (*order)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, order);
}

size_t array_count_keys_up_to(const void *items, size_t count, size_t item_size, size_t key_offset,
			      uint64_t key)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		uint64_t found;

		memcpy(&found, (const char *)items + middle * item_size + key_offset,
		       sizeof(found));
		if (found <= key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int strlist_add(struct strlist *list, const char *string)
{
	if (array_reserve(&list->items, &list->capacity, list->count + 1))
		return -ENOMEM;
	list->items[list->count++] = string;
	return 0;
}

void strlist_clear(struct strlist *list)
{
	free(list->items);
	*list = (struct strlist){};
}
