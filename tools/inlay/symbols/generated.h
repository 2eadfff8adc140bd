/* SPDX-License-Identifier: GPL-2.0-only */
/* Code that the kernel makes or puts in a return address's way, told by its name. */
#ifndef INLAY_SYMBOLS_GENERATED_H
#define INLAY_SYMBOLS_GENERATED_H

#include <stdbool.h>

/* In vmlinux, but it stands in for the true return address. */
bool is_trampoline(const char *symbol);
/* A trampoline, or code that is in no file. @module may be NULL. */
bool is_generated(const char *symbol, const char *module);

#endif
