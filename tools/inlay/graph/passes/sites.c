// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/sites.h"

#include <errno.h>
#include <string.h>

#include "graph/passes/inferred.h"
#include "graph/passes/link.h"
#include "infer/jumps.h"
#include "util/containers/intern.h"
#include "util/containers/map.h"

struct sites {
	struct symbols *symbols;
	struct inferred *inferred; /* does all the work, if set */
	bool filtered;
	struct map links; /* by callee and site, and by parent */
	struct map identified; /* by a link without a symbol, and the symbol */
	struct arena arena;
};

int sites_new(const struct graph_config *config, const struct trace_info *info,
	      struct symbols *symbols, struct sites **ret)
{
	struct sites *sites __cleanup(memory_release) = calloc(1, sizeof(*sites));

	if (!sites)
		return -ENOMEM;
	sites->symbols = symbols;
	sites->filtered = info->content & TRACE_FILTERED;
	if (symbols && config->infer && inferred_new(symbols, sites->filtered, &sites->inferred))
		return -ENOMEM;
	*ret = take(sites);
	return 0;
}

void sites_free(struct sites *sites)
{
	if (!sites)
		return;
	inferred_free(sites->inferred);
	map_clear(&sites->links);
	map_clear(&sites->identified);
	arena_clear(&sites->arena);
	free(sites);
}

static bool lies_in(struct sites *sites, const struct place *place, const struct call *parent)
{
	if (!parent)
		return false;
	if (parent->link->symbol)
		return parent->link->symbol == place->host;
	return symbols_may_be(sites->symbols, parent->func, place->host);
}

static int link_tail_call(struct sites *sites, const struct call *call, struct link **ret)
{
	const struct link *parent = call->parent->link;
	const struct route *route = NULL;
	const struct symbol *symbol;
	int err = 0;

	if (parent->symbol)
		err = route_to_tail_call(sites->symbols, parent->symbol, call->func,
					 sites->filtered, &route);
	if (!err)
		err = symbols_find(sites->symbols, call->func, route ? route->site : NULL, &symbol);
	if (err)
		return err;
	*ret = link_new(&sites->arena, call->func, symbol);
	if (!*ret || (route && link_add_route(*ret, route, 0)))
		return -ENOMEM;
	(*ret)->flags |= LINK_TAIL;
	return link_add_parent(*ret, parent->function);
}

static int add_site(struct sites *sites, struct link *link, const struct call *call,
		    const struct place *place)
{
	const struct call *parent = call->parent;
	bool in_parent = lies_in(sites, place, parent);
	const struct route *route = NULL;
	int err = 0;

	if (!in_parent && parent && parent->link->symbol && !call->role.interrupt)
		err = route_to_caller(sites->symbols, parent->link->symbol, place->host,
				      sites->filtered, &route);
	if (!err && route)
		err = link_add_route(link, route, 0);
	if (err)
		return err;
	return link_add_site(link, place, in_parent);
}

static int link_by_site(struct sites *sites, const struct call *call, struct link **ret)
{
	const struct symbol *parent = call->parent ? call->parent->link->symbol : NULL, *symbol;
	const struct place *place = NULL;
	int status = SITE_UNKNOWN, err;

	if (call->site)
		status = symbols_resolve(sites->symbols, call->site, parent, call->func, &place);
	if (status < 0)
		return status;
	/* Where kallsyms is hidden, only the debug info can tell this mark of a tail call. */
	if (status == SITE_GENERATED &&
	    strcmp(place->host->function->source_name, "return_to_handler") == 0) {
		if (call->parent)
			return link_tail_call(sites, call, ret);
		status = SITE_UNKNOWN;
	}
	err = symbols_find(sites->symbols, call->func, status == SITE_RESOLVED ? place : NULL,
			   &symbol);
	if (err)
		return err;
	*ret = link_new(&sites->arena, call->func, symbol);
	if (!*ret)
		return -ENOMEM;
	if (call->site && status != SITE_RESOLVED)
		(*ret)->flags |= LINK_UNRESOLVED;
	if (status == SITE_RESOLVED || status == SITE_GENERATED)
		return add_site(sites, *ret, call, place);
	return 0;
}

static int make_link(struct sites *sites, const struct call *call, bool tail, struct link **ret)
{
	if (sites->symbols && tail && call->parent)
		return link_tail_call(sites, call, ret);
	if (sites->symbols)
		return link_by_site(sites, call, ret);
	*ret = link_new(&sites->arena, call->func, NULL);
	return *ret ? 0 : -ENOMEM;
}

/* A tail call inherits its parent's return address. So does recursion through one site. */
static bool is_tail_call(const struct call *call)
{
	const struct call *parent = call->parent;

	return call->is_tail ||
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
		err = make_link(sites, call, tail, &link);
		if (err)
			return err;
		if (map_put(&sites->links, what, under, link))
			return -ENOMEM;
	}
	call->link = link;
	return 0;
}

/* *@ret is the function that holds the site of @callee, if that is known to be its parent. */
static int find_parent(struct sites *sites, const struct call *callee, const struct symbol **ret)
{
	const struct func_ref *parent = callee->parent->func;
	const struct place *place;
	int status;

	if (!callee->site || callee->site->symbol != parent->name || is_tail_call(callee))
		return 0;
	status = symbols_resolve(sites->symbols, callee->site, NULL, callee->func, &place);
	if (status == SITE_RESOLVED && symbols_may_be(sites->symbols, parent, place->host))
		*ret = place->host;
	return min(status, 0);
}

/* Of several static functions of one name, a call through a pointer may be to any. Its callees tell. */
static int identify(struct sites *sites, struct call *call)
{
	const struct symbol *symbol = NULL;
	struct link *link;
	int err = 0;

	for (struct call *callee = call->callees; callee && !symbol && !err; callee = callee->next)
		err = find_parent(sites, callee, &symbol);
	if (err || !symbol)
		return err;
	link = map_get(&sites->identified, map_key(call->link), map_key(symbol));
	if (!link) {
		link = arena_copy(&sites->arena, call->link, sizeof(*link));
		if (!link || link_set_function(link, call->func, symbol) ||
		    map_put(&sites->identified, map_key(call->link), map_key(symbol), link))
			return -ENOMEM;
	}
	call->link = link;
	return 0;
}

static int link_calls(struct sites *sites, struct call *first)
{
	call_for_each_child(call, first) {
		int err = 0;

		if (!call->link && !call->is_text) {
			err = link_call(sites, call);
			if (!err && !call->link->symbol && sites->symbols)
				err = identify(sites, call);
		}
		if (!err && call->callees)
			err = link_calls(sites, call->callees);
		if (err)
			return err;
	}
	return 0;
}

int sites_link(struct sites *sites, struct call *first)
{
	return sites->inferred ? inferred_link(sites->inferred, first) : link_calls(sites, first);
}
