// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/memo.h"

void *memo_add(struct memo *memo, const char *key, size_t len, size_t value_size)
{
	char *value;

	if (memo->limit && memo->keys.count >= memo->limit)
		memo_clear(memo);
	value = arena_alloc(&memo->arena, value_size + len);
	if (!value)
		return NULL;
	memcpy(value + value_size, key, len);
	return map_put(&memo->keys, hash_bytes(key, len), len, value + value_size) ? NULL : value;
}

void memo_clear(struct memo *memo)
{
	map_clear(&memo->keys);
	arena_clear(&memo->arena);
}
