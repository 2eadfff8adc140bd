/* SPDX-License-Identifier: GPL-2.0-only */
/* What the fuzzers share. Each defines LLVMFuzzerTestOneInput(). */
#ifndef INLAY_TESTS_FUZZ_H
#define INLAY_TESTS_FUZZ_H

#include <stdint.h>

#include "support/memory_file.h"
#include "util/containers/intern.h"
#include "util/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A property that must hold for any input. */
#define require(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

static inline __attribute__((noreturn)) void fuzz_fail(const char *file, int line, const char *text)
{
	fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, text);
	abort();
}

/* Forgets the last input, and returns the path of a file that holds this one. */
static inline const char *fuzz_begin(const uint8_t *data, size_t size)
{
	log_set_level(LOG_SILENT);
	intern_reset();
	return memory_file(data, size);
}

#endif
