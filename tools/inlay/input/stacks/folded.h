/* SPDX-License-Identifier: GPL-2.0-only */
/* Folded stacks as FlameGraph's tools write them: "outer;inner_[k] 12". */
#ifndef INLAY_INPUT_STACKS_FOLDED_H
#define INLAY_INPUT_STACKS_FOLDED_H

#include "input/source.h"
#include "trace/function.h"

/* The letter of a frame's "_[x]" suffix. */
enum folded_mark {
	FOLDED_PLAIN = 0,
	FOLDED_INLINE = 'i',
	FOLDED_JIT = 'j',
	FOLDED_KERNEL = 'k',
	FOLDED_UNTRACED = 'u',
	FOLDED_WAKER = 'w',
};

struct folded_frame {
	const struct function *function; /* from function_named(), without the suffix */
	enum folded_mark mark;
};

struct folded_stack {
	const struct folded_frame *frames; /* outermost first; at least one */
	size_t nr_frames;
	size_t nr_shared; /* so many frames at the start are those of the stack before */
	double count; /* not negative; it may be zero, or have a fraction */
	bool has_before; /* the file has two counts a line, and @count is the second */
	double before;
	uint64_t line;
	bool lacks_newline; /* it is the last line, and its count may have lost digits */
};

/*
 * Calls @visit for each line of a FORMAT_FOLDED source, in the file's order; equal stacks are not
 * summed. Stops at the first negative errno and returns it. Lines that are no stacks are counted
 * and reported as for a trace. source_read() on such a source gives no events.
 */
int folded_read(struct source *source, int (*visit)(const struct folded_stack *stack, void *data),
		void *data);

#endif
