// SPDX-License-Identifier: GPL-2.0-only
#include "graph/inferred.h"

#include <errno.h>

#include "graph/link.h"
#include "symbols/infer.h"
#include "util/map.h"

/* Calls that their parent did not make, though the trace puts them under it. */
#define FOREIGN (CALL_INTERRUPT | CALL_EARLY | CALL_LATE)

struct inferred {
	struct inference *inference;
	struct map links; /* by guess, and whether a route was to be expected */
	struct arena arena;

	/* Of one parent's callees at a time. */
	const struct func_ref **funcs;
	const struct guess **guesses;
	size_t funcs_capacity, guesses_capacity;
};

int inferred_new(struct symbols *symbols, bool filtered, struct inferred **ret)
{
	struct inferred *inferred = calloc(1, sizeof(*inferred));
	int err = inferred ? inference_new(symbols, filtered, &inferred->inference) : -ENOMEM;

	if (err)
		free(inferred);
	else
		*ret = inferred;
	return err;
}

void inferred_free(struct inferred *inferred)
{
	if (!inferred)
		return;
	inference_free(inferred->inference);
	map_clear(&inferred->links);
	arena_clear(&inferred->arena);
	free(inferred->funcs);
	free(inferred->guesses);
	free(inferred);
}

static int see_all(struct inference *inference, const struct call *first)
{
	for (const struct call *call = first; call; call = call->next) {
		int err = call->flags & CALL_TEXT ? 0 : inference_see(inference, call->func);

		if (!err && call->callees)
			err = see_all(inference, call->callees);
		if (err)
			return err;
	}
	return 0;
}

static int set_link(struct inferred *inferred, struct call *call, const struct guess *guess,
		    bool has_caller)
{
	struct link *link = map_get(&inferred->links, map_key(guess), has_caller);

	if (!link) {
		link = link_new(&inferred->arena, guess->func, guess->symbol);
		if (!link || map_put(&inferred->links, map_key(guess), has_caller, link))
			return -ENOMEM;
		if (guess->route && (link_add_route(link, guess->route, FRAME_INFERRED) ||
				     link_add_parent(link, call->parent->link->function)))
			return -ENOMEM;
		if (has_caller && (!guess->route || guess->route->is_partial))
			link->flags |= LINK_UNRESOLVED;
	}
	call->link = link;
	return 0;
}

static int link_alone(struct inferred *inferred, struct call *call)
{
	const struct callees alone = { .funcs = &call->func, .count = 1 };
	const struct guess *guess;

	return inference_guess(inferred->inference, &alone, &guess) ?:
		       set_link(inferred, call, guess, false);
}

static bool is_own_callee(const struct call *call)
{
	return call->parent && !(call->flags & (FOREIGN | CALL_TEXT));
}

static int align_callees(struct inferred *inferred, const struct call *parent)
{
	struct callees callees = {
		.parent = parent->link->symbol,
		.from_entry = !(parent->flags & CALL_EMITTED),
		.to_exit = parent->flags & CALL_HAS_EXIT,
	};
	size_t next = 0;
	int err;

	call_for_each_child(call, parent->callees) {
		if (!is_own_callee(call))
			continue;
		if (array_reserve(&inferred->funcs, &inferred->funcs_capacity, callees.count + 1))
			return -ENOMEM;
		inferred->funcs[callees.count++] = call->func;
	}
	if (!callees.count)
		return 0;
	if (array_reserve(&inferred->guesses, &inferred->guesses_capacity, callees.count))
		return -ENOMEM;
	callees.funcs = inferred->funcs;
	err = inference_guess(inferred->inference, &callees, inferred->guesses);

	for (struct call *call = parent->callees; call && !err; call = call->next) {
		if (!is_own_callee(call))
			continue;
		if (!(call->flags & CALL_EMITTED))
			err = set_link(inferred, call, inferred->guesses[next], true);
		next++;
	}
	return err;
}

static int link_calls(struct inferred *inferred, struct call *first)
{
	call_for_each_child(call, first) {
		int err = 0;

		if (!call->link && !(call->flags & CALL_TEXT))
			err = link_alone(inferred, call);
		if (!err && call->callees)
			err = align_callees(inferred, call) ?: link_calls(inferred, call->callees);
		if (err)
			return err;
	}
	return 0;
}

int inferred_link(struct inferred *inferred, struct call *first)
{
	bool was_filtered = inference_is_filtered(inferred->inference);
	int err = see_all(inferred->inference, first) ?: link_calls(inferred, first);

	if (!err && was_filtered != inference_is_filtered(inferred->inference))
		err = link_calls(inferred, first);
	return err;
}
