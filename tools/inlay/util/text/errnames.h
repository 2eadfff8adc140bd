/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of error numbers, with those that only the kernel uses. */
#ifndef INLAY_UTIL_TEXT_ERRNAMES_H
#define INLAY_UTIL_TEXT_ERRNAMES_H

#include <stddef.h>

/* The kernel takes -MAX_ERRNO to -1 for errors, in pointers too. */
#define MAX_ERRNO 4095

/* "ENOENT" for 2. NULL if the number has no name. */
const char *errno_name(int number);
/* 0 if the @len bytes at @name are no such name. */
int errno_by_name(const char *name, size_t len);

#endif
