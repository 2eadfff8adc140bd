// SPDX-License-Identifier: GPL-2.0-only
/* An event has no return address, so its parent's machine code is searched for the tracepoint. */
#include "graph/passes/tracepoints.h"

#include <errno.h>
#include <string.h>

#include "graph/passes/link.h"
#include "infer/jumps.h"
#include "util/containers/intern.h"
#include "util/text/prefix.h"

/* What a tracepoint calls: with static calls, and without. */
static const char *const callee_prefixes[] = { "__SCT__tp_func_", "__traceiter_" };

/* Stands in the map for a place that is not known. */
static struct link no_link;

static const struct func_ref *func_named(const char *prefix, const char *name)
{
	struct func_ref key = { .name = intern_printf("%s%s", prefix, name) };

	return key.name ? func_ref_get(&key) : NULL;
}

static int find_route(struct symbols *symbols, const struct symbol *parent, const char *name,
		      const struct route **ret)
{
	*ret = NULL;
	for (size_t i = 0; !*ret && i < ARRAY_SIZE(callee_prefixes); i++) {
		const struct func_ref *func = func_named(callee_prefixes[i], name);
		const struct symbol *callee = NULL;
		int err = func ? symbols_find(symbols, func, NULL, &callee) : -ENOMEM;

		if (!err && callee)
			err = route_to_caller(symbols, parent, callee, false, ret);
		if (err)
			return err;
	}
	return 0;
}

/* The outermost frame of the tracepoint itself: trace_NAME(), or such as trace_NAME_rcuidle(). */
static const struct chain *find_tracepoint(const struct chain *chain, const char *name)
{
	static const char prefix[] = "trace_";
	const struct chain *found = NULL;

	for (; chain; chain = chain->outer) {
		const char *rest = strstr(chain->function->name, prefix);

		if (chain->kind != FRAME_INLINE || !rest ||
		    !starts_with(rest + strlen(prefix), name))
			continue;
		found = chain;
	}
	return found;
}

static int make_link(struct tracepoint_sites *sites, const struct symbol *parent, const char *name,
		     struct link **ret)
{
	const struct func_ref *nameless = func_named("", "");
	const struct chain *tracepoint;
	const struct route *route;
	struct link *link;
	int err = find_route(sites->symbols, parent, name, &route);

	*ret = &no_link;
	if (err || !route)
		return err;
	link = nameless ? link_new(&sites->arena, nameless, NULL) : NULL;
	if (!link || link_add_route(link, route, 0))
		return -ENOMEM;
	/* Where the parent has it in several places, the route ends before it. */
	tracepoint = find_tracepoint(link->chain, name);
	if (!tracepoint)
		return 0;
	link->chain = tracepoint->outer;
	link->called_at = tracepoint->called_at;
	*ret = link;
	return 0;
}

/* Whether calls that the trace lacks may lie between an event and its parent. */
static bool may_be_deeper(const struct call *parent, const struct event *event)
{
	return parent->frame.flags & FRAME_AT_LIMIT ||
	       (event->flags & EVENT_HARDIRQ && !parent->role.hardirq);
}

static int link_event(struct tracepoint_sites *sites, struct call *text)
{
	const struct event *event = &text->records->record.event;
	const struct symbol *parent = text->parent ? text->parent->link->symbol : NULL;
	struct link *link;

	if (event->type != EVENT_TRACEPOINT || !event->tracepoint->asked || !parent ||
	    may_be_deeper(text->parent, event))
		return 0;
	link = map_get(&sites->links, map_key(parent), map_key(event->tracepoint));
	if (!link) {
		int err = make_link(sites, parent, event->tracepoint->name, &link);

		if (err)
			return err;
		if (map_put(&sites->links, map_key(parent), map_key(event->tracepoint), link))
			return -ENOMEM;
	}
	text->link = link == &no_link ? NULL : link;
	return 0;
}

int tracepoint_sites_link(struct tracepoint_sites *sites, struct call *first)
{
	call_for_each_child(call, first) {
		int err = call->is_text ? link_event(sites, call) :
					  tracepoint_sites_link(sites, call->callees);

		if (err)
			return err;
	}
	return 0;
}

void tracepoint_sites_clear(struct tracepoint_sites *sites)
{
	map_clear(&sites->links);
	arena_clear(&sites->arena);
}
