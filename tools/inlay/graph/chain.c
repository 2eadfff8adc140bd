// SPDX-License-Identifier: GPL-2.0-only
#include "graph/chain.h"

#include <errno.h>

#include "util/containers/intern.h"

_Static_assert(sizeof(struct chain) == 4 * sizeof(void *) + 8, "interning needs no padding");

const struct position unknown_position;

const struct chain *chain_get(const struct chain *key)
{
	struct chain chain = *key;

	chain.length = chain_length(key->outer) + 1;
	if (!chain.called_at)
		chain.called_at = &unknown_position;
	return (const void *)intern_bytes(&chain, sizeof(chain));
}

const struct chain *chain_move(const struct chain *frame, const struct chain *outer)
{
	struct chain moved = *frame;

	moved.outer = outer;
	return chain_get(&moved);
}

int chain_join(const struct chain *outer, const struct chain *inner, const struct chain **ret)
{
	if (inner) {
		if (chain_join(outer, inner->outer, &outer))
			return -ENOMEM;
		outer = chain_move(inner, outer);
		if (!outer)
			return -ENOMEM;
	}
	*ret = outer;
	return 0;
}
