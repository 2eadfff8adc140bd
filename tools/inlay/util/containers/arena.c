// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "util/compiler.h"

/* Blocks double between these: many arenas stay tiny, and a few hold millions of objects. */
#define FIRST_BLOCK_SIZE ((size_t)1 << 10)
#define HUGE_PAGE_SIZE ((size_t)2 << 20)

struct arena_block {
	struct arena_block *next;
	uint64_t size;
	uint64_t data[];
};

/* One page fault in place of 512. Returns zeroed memory, or NULL. */
static void *alloc_huge_page(void)
{
	const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
	char *room = mmap(NULL, 2 * HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0);
	size_t before = -(uintptr_t)room % HUGE_PAGE_SIZE;

	if (room == MAP_FAILED)
		return NULL;
	/* aligned_alloc() would keep the rest, and so use twice the address space. */
	if (before)
		munmap(room, before);
	munmap(room + before + HUGE_PAGE_SIZE, HUGE_PAGE_SIZE - before);
	madvise(room + before, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
	return room + before;
}

/* @size includes the block's header. */
static void *add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = size == HUGE_PAGE_SIZE ? alloc_huge_page() : calloc(1, size);

	if (!block)
		return NULL;
	block->next = arena->blocks;
	block->size = size;
	arena->blocks = block;
	return block->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	char *memory;

	if (size > SIZE_MAX / 2)
		return NULL;
	size = size ? (size + 7) & ~(size_t)7 : 8;
	if (size > arena->left) {
		size_t block_size = min(max(2 * arena->block_size, FIRST_BLOCK_SIZE),
					HUGE_PAGE_SIZE);

		arena->block_size = block_size;
		if (size > block_size / 4)
			return add_block(arena, sizeof(struct arena_block) + size);
		memory = add_block(arena, block_size);
		if (!memory)
			return NULL;
		arena->next = memory;
		arena->left = block_size - sizeof(struct arena_block);
	}
	memory = arena->next;
	arena->next += size;
	arena->left -= size;
	return memory;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena_alloc(arena, size);

	return copy && size ? memcpy(copy, data, size) : copy;
}

void arena_clear(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		if (block->size == HUGE_PAGE_SIZE)
			munmap(block, HUGE_PAGE_SIZE);
		else
			free(block);
	}
	*arena = (struct arena){};
}
