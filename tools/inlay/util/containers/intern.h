/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One copy of each name, for the life of the process: two interned names are equal exactly when
 * their pointers are. Any thread may intern.
 */
#ifndef INLAY_UTIL_CONTAINERS_INTERN_H
#define INLAY_UTIL_CONTAINERS_INTERN_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "util/compiler.h"

/* Copies any @len bytes, adds a NUL, and aligns to 8 bytes. NULL if out of memory. */
const char *intern_bytes(const void *bytes, size_t len);
const char *intern(const char *string);
__printf(1, 2) const char *intern_printf(const char *format, ...);
__printf(1, 0) const char *intern_vprintf(const char *format, va_list args);
/* strcmp() for interned names. NULL comes first. */
int intern_compare(const char *a, const char *b);

struct intern_header {
	uint32_t id, len;
};

/* Small numbers from 0 up, to index side tables. */
static inline uint32_t intern_id(const void *interned)
{
	return ((const struct intern_header *)interned)[-1].id;
}

static inline void intern_prefetch_id(const void *interned)
{
	__builtin_prefetch((const struct intern_header *)interned - 1);
}

static inline size_t intern_len(const void *interned)
{
	return ((const struct intern_header *)interned)[-1].len;
}

/* Frees every name. For fuzzers, between two inputs. */
void intern_reset(void);

#endif
