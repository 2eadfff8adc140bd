/* SPDX-License-Identifier: GPL-2.0-only */
/* TAP output for the unit tests. Each check returns whether it passed. */
#ifndef INLAY_TESTS_TAP_H
#define INLAY_TESTS_TAP_H

#include <stdbool.h>
#include <stdint.h>

#include "util/compiler.h"

__printf(2, 3) bool ok(bool passed, const char *name, ...);
bool is_int(int64_t got, int64_t want, const char *name);
/* Either string may be NULL. */
bool is_str(const char *got, const char *want, const char *name);
void skip(const char *name, const char *reason);
/* Stops the test program if @pointer, the result of a step of set-up, is NULL. */
void *must(void *pointer) __attribute__((returns_nonnull));
/* Prints the plan; returns main()'s exit status. */
int done_testing(void);

/* The next number of a repeatable sequence; start @state at any seed. */
uint64_t next_random(uint64_t *state);

#endif
