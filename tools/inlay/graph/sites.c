// SPDX-License-Identifier: GPL-2.0-only
#include "graph/sites.h"

#include <errno.h>

#include "util/arena.h"
#include "util/intern.h"
#include "util/map.h"

struct sites {
	struct symbols *symbols;
	struct map links; /* by callee and site, and by parent */
	struct arena arena;
};

int sites_new(const struct graph_config *config, const struct trace_info *info,
	      struct symbols *symbols, struct sites **ret)
{
	struct sites *sites = calloc(1, sizeof(*sites));

	if (!sites)
		return -ENOMEM;
	sites->symbols = symbols;
	*ret = sites;
	return 0;
}

void sites_free(struct sites *sites)
{
	if (!sites)
		return;
	map_clear(&sites->links);
	arena_clear(&sites->arena);
	free(sites);
}

static int add_inlined(const struct inlined *inlined, const struct chain **chain)
{
	if (!inlined)
		return 0;
	if (add_inlined(inlined->outer, chain))
		return -ENOMEM;
	*chain = chain_get(&(struct chain){ .outer = *chain,
					    .function = inlined->function,
					    .called_at = &inlined->called_at,
					    .instance = inlined,
					    .kind = FRAME_INLINE });
	return *chain ? 0 : -ENOMEM;
}

static int start_untraced(const struct function *function, const struct chain **chain)
{
	*chain = chain_get(&(struct chain){ .function = function, .kind = FRAME_UNTRACED });
	return *chain ? 0 : -ENOMEM;
}

static bool lies_in(struct sites *sites, const struct place *place, const struct call *parent)
{
	if (!parent)
		return false;
	if (parent->link->symbol)
		return parent->link->symbol == place->host;
	return symbols_may_be(sites->symbols, parent->func, place->host);
}

static int set_place(struct sites *sites, struct link *link, const struct place *place,
		     const struct call *parent)
{
	link->called_at = &place->position;
	if (place->inlined)
		link->flags |= LINK_UNDER_INLINED;

	if (start_untraced(place->host->function, &link->lone_chain) ||
	    add_inlined(place->inlined, &link->lone_chain))
		return -ENOMEM;
	if (lies_in(sites, place, parent))
		return add_inlined(place->inlined, &link->chain);
	link->chain = link->lone_chain;
	return 0;
}

static int resolve(struct sites *sites, struct link *link, const struct call *call, bool tail)
{
	const struct call *parent = call->parent;
	const struct place *place = NULL;
	int status = SITE_UNKNOWN, err = 0;

	if (tail && parent) {
		err = start_untraced(parent->link->function, &link->lone_chain);
	} else if (call->site) {
		status = symbols_resolve(sites->symbols, call->site,
					 parent ? parent->link->symbol : NULL, call->func, &place);
		if (status < 0)
			return status;
		if (status != SITE_RESOLVED)
			link->flags |= LINK_UNRESOLVED;
		if (status == SITE_RESOLVED || status == SITE_GENERATED)
			err = set_place(sites, link, place, parent);
	}
	return err   ?:
		       symbols_find(sites->symbols, call->func,
				    status == SITE_RESOLVED ? place : NULL, &link->symbol);
}

static int make_link(struct sites *sites, const struct call *call, bool tail, struct link **ret)
{
	struct link *link = arena_alloc(&sites->arena, sizeof(*link));
	struct function named = { .name = call->func->name, .module = call->func->module };
	int err;

	if (!link)
		return -ENOMEM;
	link->called_at = &unknown_position;
	err = sites->symbols ? resolve(sites, link, call, tail) : 0;
	if (err)
		return err;

	/* The trace's name stands, unless it is only an address: a symbol may have several. */
	if (link->symbol) {
		named = *link->symbol->function;
		if (strncmp(call->func->name, "0x", 2) != 0)
			named.name = call->func->name;
	}
	link->function = function_get(&named);
	*ret = link;
	return link->function ? 0 : -ENOMEM;
}

/* A tail call inherits its parent's return address. So does recursion through one site. */
static bool is_tail_call(const struct call *call)
{
	const struct call *parent = call->parent;

	return call->flags & CALL_TAIL ||
	       (parent && call->site && call->site == parent->site && call->func != parent->func);
}

static int link_call(struct sites *sites, struct call *call)
{
	const struct call *parent = call->parent;
	bool tail = is_tail_call(call);
	uint64_t what = intern_id(call->func), under = 0;
	struct link *link;
	int err;

	if (sites->symbols) {
		what |= (uint64_t)(call->site && !tail ? intern_id(call->site) + 1 : 0) << 32;
		if (parent)
			under = (parent->link->symbol ? map_key(parent->link->symbol) :
							map_key(parent->func)) |
				tail;
	}
	link = map_get(&sites->links, what, under);
	if (!link) {
		err = make_link(sites, call, tail, &link) ?:
							    map_put(&sites->links, what, under, link);
		if (err)
			return err;
	}
	call->link = link;
	return 0;
}

int sites_link(struct sites *sites, struct call *first)
{
	call_for_each_child(call, first) {
		int err = 0;

		if (!call->link && !(call->flags & CALL_TEXT))
			err = link_call(sites, call);
		if (!err && call->callees)
			err = sites_link(sites, call->callees);
		if (err)
			return err;
	}
	return 0;
}
