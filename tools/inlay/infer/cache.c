// SPDX-License-Identifier: GPL-2.0-only
/* Makes the cache when it is first needed. */
#include "infer/cache.h"

#include "symbols/kernel.h"

static void code_cache_free(struct code_cache *cache)
{
	reach_forget(&cache->untraced);
	reach_forget(&cache->any);
	program_clear(&cache->program);
	free(cache);
}

struct code_cache *code_cache_of(struct symbols *symbols)
{
	struct kernel *kernel = symbols_kernel(symbols);
	struct code_cache *cache = kernel->code_cache;
	static const struct map no_names;

	if (cache)
		return cache;
	cache = calloc(1, sizeof(*cache));
	if (!cache)
		return NULL;
	cache->program.symbols = symbols;
	cache->untraced.program = cache->any.program = &cache->program;
	cache->any.seen = &no_names;
	kernel->code_cache = cache;
	kernel->free_code_cache = code_cache_free;
	return cache;
}
