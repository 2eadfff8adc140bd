/* SPDX-License-Identifier: GPL-2.0-only */
/* The added frames between a traced call and its parent. */
#ifndef INLAY_GRAPH_CHAIN_H
#define INLAY_GRAPH_CHAIN_H

#include "graph/frame.h"

/*
 * One added frame, and through @outer those around it. Interned: two calls share a frame exactly
 * when their chains share the pointer.
 */
struct chain {
	const struct chain *outer; /* NULL for the outermost */
	const struct function *function;
	const struct position *called_at; /* never NULL */
	const void *instance; /* tells apart two inlined copies of one function */
	uint16_t kind; /* enum frame_kind */
	uint16_t flags; /* FRAME_INFERRED */
	uint32_t length; /* of the chain that ends here */
};

extern const struct position unknown_position;

/* Works out the length, and takes a called_at of NULL as unknown. NULL if out of memory. */
const struct chain *chain_get(const struct chain *key);
/* @frame again, but inside @outer. NULL if out of memory. */
const struct chain *chain_move(const struct chain *frame, const struct chain *outer);
/* All of @inner inside @outer. Either may be NULL, the empty chain. */
int chain_join(const struct chain *outer, const struct chain *inner, const struct chain **ret);

static inline uint32_t chain_length(const struct chain *chain)
{
	return chain ? chain->length : 0;
}

#endif
