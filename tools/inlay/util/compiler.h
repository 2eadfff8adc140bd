/* SPDX-License-Identifier: GPL-2.0-only */
/* Attributes and small macros, spelled as in the kernel. */
#ifndef INLAY_UTIL_COMPILER_H
#define INLAY_UTIL_COMPILER_H

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define __cleanup(fn) __attribute__((cleanup(fn)))
#define __printf(fmt, first) __attribute__((format(printf, fmt, first)))
#define fallthrough __attribute__((__fallthrough__))
#define noinline __attribute__((__noinline__))
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1U << (n))
#define container_of(ptr, type, member) ((type *)((char *)(ptr)-offsetof(type, member)))

/* Each use names its temporaries apart, so that uses can nest. */
#define extreme_as(a, op, b, id)                                  \
	({                                                        \
		__auto_type left_##id = (a);                      \
		__auto_type right_##id = (b);                     \
		left_##id op right_##id ? left_##id : right_##id; \
	})
#define extreme(a, op, b, id) extreme_as(a, op, b, id)
#define min(a, b) extreme(a, <, b, __COUNTER__)
#define max(a, b) extreme(a, >, b, __COUNTER__)
/* -1, 0 or 1, for qsort(). */
#define compare(a, b) (((a) > (b)) - ((a) < (b)))

/* Takes a pointer out of a guarded variable, so that the guard leaves it alone. */
#define take(ptr)                          \
	({                                 \
		__auto_type taken = (ptr); \
		(ptr) = NULL;              \
		taken;                     \
	})

/* Defines the guard @name, which hands a pointer of @type to @destructor. */
#define DEFINE_RELEASE(name, type, destructor)             \
	static inline void name(__typeof__(type) *guarded) \
	{                                                  \
		if (*guarded)                              \
			destructor(*guarded);              \
	}

/* Guards any pointer from malloc(). */
static inline void memory_release(void *guarded)
{
	free(*(void **)guarded);
}

static inline void fd_release(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

/* For input only: the result of closing an output file matters. */
DEFINE_RELEASE(stdio_release, FILE *, fclose)

#endif
