// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/intern.h"

#include <pthread.h>
#include <string.h>

#include "util/containers/arena.h"
#include "util/containers/map.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena storage;
/* By hash, and by rank among the names that share that hash. */
static struct map names;

static const char *find_or_add(const void *bytes, size_t len, uint64_t hash)
{
	struct intern_header *header;
	uint64_t rank;
	char *name;

	for (rank = 0; (name = map_get(&names, hash, rank)); rank++) {
		if (intern_len(name) == len && (!len || memcmp(name, bytes, len) == 0))
			return name;
	}

	header = len < UINT32_MAX ? arena_alloc(&storage, sizeof(*header) + len + 1) : NULL;
	if (!header)
		return NULL;
	header->id = names.count;
	header->len = len;
	name = (char *)(header + 1);
	if (len)
		memcpy(name, bytes, len);
	return map_put(&names, hash, rank, name) ? NULL : name;
}

const char *intern_bytes(const void *bytes, size_t len)
{
	uint64_t hash = hash_bytes(bytes, len);
	const char *name;

	pthread_mutex_lock(&lock);
	name = find_or_add(bytes, len, hash);
	pthread_mutex_unlock(&lock);
	return name;
}

const char *intern(const char *string)
{
	return intern_bytes(string, strlen(string));
}

const char *intern_vprintf(const char *format, va_list args)
{
	const char *name;
	char *text;

	if (vasprintf(&text, format, args) < 0)
		return NULL;
	name = intern(text);
	free(text);
	return name;
}

const char *intern_printf(const char *format, ...)
{
	const char *name;
	va_list args;

	va_start(args, format);
	name = intern_vprintf(format, args);
	va_end(args);
	return name;
}

int intern_compare(const char *a, const char *b)
{
	if (!a || !b)
		return !!a - !!b;
	return a == b ? 0 : strcmp(a, b);
}

void intern_reset(void)
{
	map_clear(&names);
	arena_clear(&storage);
}
