// SPDX-License-Identifier: GPL-2.0-only
#include "support/tap.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/containers/hash.h"

static int nr_run, nr_failed;

bool ok(bool passed, const char *name, ...)
{
	va_list args;

	nr_failed += !passed;
	printf("%sok %d - ", passed ? "" : "not ", ++nr_run);
	va_start(args, name);
	vprintf(name, args);
	va_end(args);
	putchar('\n');
	fflush(stdout);
	return passed;
}

bool is_int(int64_t got, int64_t want, const char *name)
{
	if (ok(got == want, "%s", name))
		return true;
	fprintf(stderr, "#  got: %" PRId64 "\n# want: %" PRId64 "\n", got, want);
	return false;
}

bool is_str(const char *got, const char *want, const char *name)
{
	if (ok(got && want ? strcmp(got, want) == 0 : got == want, "%s", name))
		return true;
	fprintf(stderr, "#  got: %s\n# want: %s\n", got ?: "(null)", want ?: "(null)");
	return false;
}

void skip(const char *name, const char *reason)
{
	printf("ok %d - %s # SKIP %s\n", ++nr_run, name, reason);
}

void *must(void *pointer)
{
	if (!pointer) {
		puts("Bail out! set-up failed");
		exit(1);
	}
	return pointer;
}

int done_testing(void)
{
	printf("1..%d\n", nr_run);
	return nr_failed != 0;
}

uint64_t next_random(uint64_t *state)
{
	*state += 0x9e3779b97f4a7c15ULL;
	return hash_pair(*state, *state >> 31);
}
