/* SPDX-License-Identifier: GPL-2.0-only */
/* Stacks of two named functions, for tests that make up spikes. They lie in the test's arena. */
#ifndef INLAY_TESTS_SPIKE_STACKS_H
#define INLAY_TESTS_SPIKE_STACKS_H

#include "support/tap.h"
#include "trace/spike.h"
#include "util/containers/arena.h"
#include "util/containers/intern.h"

static struct arena arena;

static inline const struct site_ref *site(const char *name)
{
	return must((void *)site_ref_get(&(struct site_ref){ intern(name) }));
}

static inline const struct stack_ref *stack(const char *outer, const char *inner)
{
	const struct site_ref *sites[] = { site(inner), site(outer) };
	struct stack_ref ref = { must(arena_copy(&arena, sites, sizeof(sites))), 2 };

	return must(arena_copy(&arena, &ref, sizeof(ref)));
}

#endif
