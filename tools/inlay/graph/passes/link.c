// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/link.h"

#include <errno.h>
#include <string.h>

#include "util/containers/intern.h"
#include "util/text/prefix.h"

int link_set_function(struct link *link, const struct func_ref *func, const struct symbol *symbol)
{
	struct function named = { .name = func->name, .module = func->module };

	/* The trace's name stands, unless it is only an address: a symbol may have several. */
	if (symbol) {
		named = *symbol->function;
		if (!starts_with(func->name, "0x"))
			named.name = func->name;
	}
	link->function = function_get(&named);
	link->symbol = symbol;
	return link->function ? 0 : -ENOMEM;
}

struct link *link_new(struct arena *arena, const struct func_ref *func, const struct symbol *symbol)
{
	struct link *link = arena_copy(arena, &(struct link){ .called_at = &unknown_position },
				       sizeof(*link));

	return link && !link_set_function(link, func, symbol) ? link : NULL;
}

static int add_inlined(const struct chain **chain, const struct inlined *inlined,
		       unsigned int flags)
{
	if (!inlined)
		return 0;
	if (add_inlined(chain, inlined->outer, flags))
		return -ENOMEM;
	*chain = chain_get(&(struct chain){ .outer = *chain,
					    .function = inlined->function,
					    .called_at = &inlined->called_at,
					    .instance = inlined,
					    .kind = FRAME_INLINE,
					    .flags = flags });
	return *chain ? 0 : -ENOMEM;
}

static int add_untraced(const struct chain **chain, const struct function *function,
			const struct position *called_at, unsigned int flags)
{
	struct chain key = { *chain, function, .kind = FRAME_UNTRACED, .flags = flags };

	/* Routes that begin alike have copies of a position, and must still share this frame. */
	if (called_at && called_at->file) {
		struct position copy;

		memset(&copy, 0, sizeof(copy));
		copy.file = called_at->file;
		copy.line = called_at->line;
		key.called_at = (const void *)intern_bytes(&copy, sizeof(copy));
		if (!key.called_at)
			return -ENOMEM;
	}
	*chain = chain_get(&key);
	return *chain ? 0 : -ENOMEM;
}

static int add_place(struct link *link, const struct place *place, bool in_parent,
		     unsigned int flags)
{
	if (!in_parent && add_untraced(&link->chain, place->host->function, link->called_at, flags))
		return -ENOMEM;
	link->called_at = &place->position;
	if (!in_parent)
		link->flags |= LINK_VIA_UNTRACED;
	if (place->inlined)
		link->flags |= LINK_UNDER_INLINED;
	return add_inlined(&link->chain, place->inlined, flags);
}

int link_add_route(struct link *link, const struct route *route, unsigned int flags)
{
	for (uint32_t i = 0; i < route->nr_places; i++)
		if (add_place(link, &route->places[i], i == 0, flags))
			return -ENOMEM;
	if (link->chain && flags & FRAME_INFERRED)
		link->flags |= LINK_INFERRED;
	return 0;
}

int link_add_site(struct link *link, const struct place *place, bool in_parent)
{
	link->site = place;
	link->lone_chain = NULL;
	if (add_untraced(&link->lone_chain, place->host->function, NULL, 0) ||
	    add_inlined(&link->lone_chain, place->inlined, 0))
		return -ENOMEM;
	return add_place(link, place, in_parent, 0);
}

int link_add_parent(struct link *link, const struct function *parent)
{
	const struct chain *outer = NULL;

	if (add_untraced(&outer, parent, NULL, 0))
		return -ENOMEM;
	return chain_join(outer, link->chain, &link->lone_chain);
}
