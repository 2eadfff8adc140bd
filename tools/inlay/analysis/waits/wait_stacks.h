/* SPDX-License-Identifier: GPL-2.0-only */
/* Resolves the stacks of one spike, and cuts each down to what tells of the wait. */
#ifndef INLAY_ANALYSIS_WAITS_WAIT_STACKS_H
#define INLAY_ANALYSIS_WAITS_WAIT_STACKS_H

#include "analysis/waits/explanation.h"
#include "util/containers/map.h"

/* Set the first two, and zero the rest. */
struct stack_cache {
	struct stack_resolver *resolver;
	struct arena *arena; /* for the results */
	struct map stacks, marks;
};

struct resolved_stack {
	const struct stack_frame *frames; /* the outermost first, up to the scheduler */
	size_t nr_frames;
	size_t interrupt; /* where the innermost interrupt begins; nr_frames if there is none */
	size_t handler; /* where it, or a softirq that a task runs, calls its handler; else 0 */
	unsigned int marks; /* enum landmark, of the frames of the innermost context */
};

/* Usable as a guard. */
void stack_cache_clear(struct stack_cache *cache);
/* A NULL @ref gives the frame of user space. Fails as stack_resolve() does. */
int stack_cache_get(struct stack_cache *cache, const struct stack_ref *ref,
		    const struct resolved_stack **ret);

/* The functions below begin a stack at the function @root, unless that is NULL or not in it. */

/* Where a task left the CPU, or woke another. */
struct wait_stack wait_stack_of_call(const struct resolved_stack *stack, const char *root);
/* Where an interrupt took the CPU away. Empty if that was in user space. */
struct wait_stack wait_stack_of_interrupted(const struct resolved_stack *stack, const char *root);
/* The same from the interrupt inwards. */
struct wait_stack wait_stack_of_handler(const struct resolved_stack *stack);
/* The sample that is reached by always following the hottest callee. Sorts @samples. */
struct wait_stack wait_stack_of_samples(const struct resolved_stack **samples, size_t count,
					enum part_state state, const char *root);
/* The function that an interrupt was handed to, or NULL. */
const char *wait_stack_handler(const struct wait_stack *stack);

#endif
