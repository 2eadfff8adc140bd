/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The functions that a kernel stack skips. One that leaves by a tail call is no longer on the stack.
 * And where the kernel follows frame pointers, it misses the caller of a function that has no frame.
 * Recordings store the answers.
 */
#ifndef INLAY_INFER_SKIPPED_H
#define INLAY_INFER_SKIPPED_H

#include "symbols/symbols.h"

#define MAX_SKIPPED 8

/* Two neighbours on a stack. */
struct stack_gap {
	const struct site_ref *site; /* a return address */
	const struct place *place; /* where that lies */
	const struct symbol *callee; /* the next function inwards */
	bool interrupted; /* the callee was, and so may not have had a frame */
};

/*
 * Fills @places with where each skipped function went on, the outermost first, as far as the code
 * leaves one answer. Returns how many there are, or a negative errno.
 */
int find_skipped(struct symbols *symbols, const struct stack_gap *gap,
		 const struct place *places[MAX_SKIPPED]);

#endif
