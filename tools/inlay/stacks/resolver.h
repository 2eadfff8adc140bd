/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the sites of a kernel stack into source-level frames. */
#ifndef INLAY_STACKS_RESOLVER_H
#define INLAY_STACKS_RESOLVER_H

#include "stacks/stack.h"
#include "symbols/symbols.h"
#include "trace/sample.h"

/* The frames that stand for no function. */
#define FRAME_NAME_USER "[user]"
#define FRAME_NAME_GUEST "[guest]"
#define FRAME_NAME_TRUNCATED "[truncated]"
#define FRAME_NAME_UNKNOWN "[unknown]"

struct stack_resolver;

/* @symbols must outlive the result. If it is NULL, each site becomes one frame. */
int stack_resolver_new(struct symbols *symbols, struct stack_resolver **ret);
/* Accepts NULL. */
void stack_resolver_free(struct stack_resolver *resolver);
DEFINE_RELEASE(stack_resolver_release, struct stack_resolver *, stack_resolver_free)

/*
 * A site may have an address, a symbol with an offset, or both; one with a symbol alone stays one
 * frame. The frames of *@ret are the caller's to change, and valid until the next call. Fails as
 * symbols_resolve() does.
 */
int stack_resolve(struct stack_resolver *resolver, const struct stack_ref *stack,
		  struct source_stack *ret);
/* The same for a sample, which is no SAMPLE_FORK. */
int stack_resolve_sample(struct stack_resolver *resolver, const struct sample *sample,
			 struct source_stack *ret);

#endif
