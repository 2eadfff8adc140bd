// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/inferred.h"

#include <errno.h>

#include "graph/passes/link.h"
#include "infer/infer.h"
#include "util/containers/map.h"

/* More than the scheduler makes to choose a task and switch to it. */
#define MAX_SCHEDULER_CALLS 24

struct inferred {
	struct inference *inference;
	struct map links; /* by guess, and whether a route was to be expected */
	struct arena arena;

	/* Of one parent's callees at a time. */
	struct call **calls;
	const struct func_ref **funcs;
	const struct guess **guesses;
	size_t calls_capacity, funcs_capacity, guesses_capacity;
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
	free(inferred->calls);
	free(inferred->funcs);
	free(inferred->guesses);
	free(inferred);
}

static int see_all(struct inference *inference, struct call *first)
{
	call_for_each_real(call, first) {
		int err = inference_see(inference, call->func);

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
	int err = inference_guess(inferred->inference, &alone, &guess);

	if (err)
		return err;
	return set_link(inferred, call, guess, false);
}

static int add_callee(struct inferred *inferred, struct call *call, size_t *count)
{
	if (array_reserve(&inferred->calls, &inferred->calls_capacity, *count + 1) ||
	    array_reserve(&inferred->funcs, &inferred->funcs_capacity, *count + 1) ||
	    array_reserve(&inferred->guesses, &inferred->guesses_capacity, *count + 1))
		return -ENOMEM;
	inferred->calls[*count] = call;
	inferred->funcs[(*count)++] = call->func;
	return 0;
}

/* The call with which the task came back, if @first starts the scheduler's calls for a switch. */
static struct call *end_of_switch(struct call *first)
{
	struct call *call = first->next;

	for (int i = 0; call && i < MAX_SCHEDULER_CALLS; i++, call = call->next) {
		if (call->role.switches_in || call->role.starts_interruption)
			return call->role.switches_in ? call : NULL;
	}
	return NULL;
}

static int align_listed(struct inferred *inferred, struct callees *callees)
{
	int err;

	if (!callees->count)
		return 0;
	callees->funcs = inferred->funcs;
	err = inference_guess(inferred->inference, callees, inferred->guesses);
	for (size_t i = 0; i < callees->count && !err; i++)
		if (!(inferred->calls[i]->emitted))
			err = set_link(inferred, inferred->calls[i], inferred->guesses[i], true);
	return err;
}

/*
 * Moves *@call on to the last call of the preemption that it starts. If the task kept the CPU, nothing
 * marks that call, so the sequence is broken off, and starts again where it must have passed.
 */
static int skip_preemption(struct inferred *inferred, struct callees *callees, struct call **call)
{
	struct call *end = end_of_switch(*call);
	int err;

	if (end) {
		*call = end;
		return 0;
	}
	for (int i = 0; i < MAX_SCHEDULER_CALLS && (*call)->next; i++)
		*call = (*call)->next;
	err = align_listed(inferred, callees);
	*callees = (struct callees){ .parent = callees->parent };
	return err;
}

static int align_callees(struct inferred *inferred, const struct call *parent)
{
	struct callees callees = {
		.parent = parent->link->symbol,
		.from_entry = !parent->emitted,
	};

	call_for_each_real(call, parent->callees) {
		int is_own = true, err;

		/* The parent did not make these, though the trace puts them under it. */
		if (call->role.interrupt || call->moved)
			continue;
		if (call->role.starts_interruption && callees.parent)
			is_own = inference_can_call(inferred->inference, callees.parent,
						    call->func);
		if (is_own < 0)
			return is_own;
		err = is_own ? add_callee(inferred, call, &callees.count) :
			       skip_preemption(inferred, &callees, &call);
		if (err)
			return err;
	}
	callees.to_exit = parent->has_exit;
	return align_listed(inferred, &callees);
}

static int link_calls(struct inferred *inferred, struct call *first)
{
	call_for_each_real(call, first) {
		int err = call->link ? 0 : link_alone(inferred, call);

		if (!err && call->callees)
			err = align_callees(inferred, call);
		if (!err)
			err = link_calls(inferred, call->callees);
		if (err)
			return err;
	}
	return 0;
}

int inferred_link(struct inferred *inferred, struct call *first)
{
	bool was_filtered = inference_is_filtered(inferred->inference);
	int err = see_all(inferred->inference, first);

	if (!err)
		err = link_calls(inferred, first);
	/* The calls may have shown that the trace is filtered, which changes the guesses. */
	if (!err && was_filtered != inference_is_filtered(inferred->inference))
		err = link_calls(inferred, first);
	return err;
}
