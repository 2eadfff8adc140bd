/* SPDX-License-Identifier: GPL-2.0-only */
/* What is certain of the way from a traced parent to a callee, when several ways are possible. */
#ifndef INLAY_INFER_ROUTE_H
#define INLAY_INFER_ROUTE_H

#include "symbols/symbols.h"

#define ROUTE_MAX_PLACES 8

/*
 * The first place lies in the parent, and each further one in an untraced function. Each holds only
 * the inlined functions that all candidates share. Its position is unknown unless they share that
 * too. Interned.
 */
struct route {
	const struct place *site; /* the candidate, if there was only one in all */
	uint32_t nr_places;
	bool is_partial; /* the candidates for the last place differ in their frames */
	struct place places[];
};

/*
 * @candidates lists the possible places in the parent, then those in the next function, and so on.
 * The route ends with the first function whose places do not all have the same frames. NULL if out
 * of memory.
 */
const struct route *route_get(const struct place *const *candidates, size_t count);

#endif
