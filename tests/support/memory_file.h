/* SPDX-License-Identifier: GPL-2.0-only */
/* Test input under a path, without touching a disk. */
#ifndef INLAY_TESTS_MEMORY_FILE_H
#define INLAY_TESTS_MEMORY_FILE_H

#include <stddef.h>

/* There is one such file: each call replaces its content. Stops the program on failure. */
const char *memory_file(const void *data, size_t size);

#endif
