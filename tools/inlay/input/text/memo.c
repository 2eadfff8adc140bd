// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/memo.h"

#include <errno.h>
#include <stdlib.h>

#define MIN_CAPACITY 1024
#define MAX_SIZE ((size_t)32 << 20)

static void place(struct memo *memo, struct memo_slot slot)
{
	size_t i = slot.hash;

	while (memo->slots[i & (memo->capacity - 1)].key)
		i++;
	memo->slots[i & (memo->capacity - 1)] = slot;
}

static int grow(struct memo *memo)
{
	size_t old_capacity = memo->capacity;
	size_t capacity = old_capacity ? 2 * old_capacity : MIN_CAPACITY;
	struct memo_slot *old = memo->slots, *slots = calloc(capacity, sizeof(*slots));

	if (!slots)
		return -ENOMEM;
	memo->slots = slots;
	memo->capacity = capacity;
	for (size_t i = 0; i < old_capacity; i++)
		if (old[i].key)
			place(memo, old[i]);
	free(old);
	return 0;
}

void *memo_add(struct memo *memo, struct slice key, size_t value_size)
{
	size_t len = slice_len(key);
	char *value;

	if (memo->size > MAX_SIZE)
		memo_clear(memo);
	if (3 * memo->count >= memo->capacity && grow(memo))
		return NULL;
	value = arena_alloc(&memo->arena, value_size + len);
	if (!value)
		return NULL;
	memcpy(value + value_size, key.at, len);
	place(memo, (struct memo_slot){ hash_bytes(key.at, len), len, value + value_size });
	memo->count++;
	memo->size += value_size + len;
	return value;
}

void memo_clear(struct memo *memo)
{
	free(memo->slots);
	arena_clear(&memo->arena);
	*memo = (struct memo){};
}
