// SPDX-License-Identifier: GPL-2.0-only
/*
 * The decision is made for each pair of caller and callee, over all stacks at once. Made for each
 * stack, it would go wrong wherever the sides differ further up, as they do above a tail call.
 */
#include "analysis/diff/hidden_time.h"

#include <errno.h>

/* With at least this share of the other side's calls, a side hides none. */
#define ALL_CALLS 0.98

/* A caller and a callee, in all the stacks that have them. */
struct call_edge {
	bool timed[NR_SIDES]; /* the callee has a self time of its own */
	bool untimed[NR_SIDES]; /* it has a frame without one */
	bool in_host[NR_SIDES]; /* debug info has a copy of it in the caller's machine code */
	bool host_changed;
	bool may_differ; /* the sides may have compiled it differently */
	bool unseen[NR_SIDES]; /* it is called, but not traced */
	double calls[NR_SIDES]; /* in the mean run */
};

struct time_mover {
	struct stack_match *match;
	const struct series *series;
	bool same_build, same_code;
	unsigned int timed_kinds[NR_SIDES];
	struct map *edges;
};

/* A sampling profiler gives inline frames their own time, and so hides nothing. */
static unsigned int find_timed_kinds(const struct series *series)
{
	unsigned int kinds = BIT(FRAME_TRACED);

	for (const struct diff_run *run = series->runs; run < series->runs + series->nr_runs;
	     run++) {
		for (size_t i = 0; i < run->nr_stacks; i++)
			kinds |= run->stacks[i].self ? BIT(run->stacks[i].kind) : 0;
	}
	return kinds;
}

static bool is_function(const struct match_node *node)
{
	return (node->kinds[SIDE_BASE] | node->kinds[SIDE_NEW]) & ~BIT(FRAME_MARKER);
}

/* The ancestor whose machine code on @side has a copy of @node's function, or NULL. */
static const struct identity *find_host(const struct stack_match *match,
					const struct match_node *node, enum diff_side side)
{
	for (const struct match_node *at = node->parent; at && is_function(at); at = at->parent) {
		if (at->kinds[side] != BIT(FRAME_INLINE) &&
		    identity_is_inlined(&match->identities, side, node->identity, at->identity))
			return at->identity;
		if (!at->inlined[side])
			break;
	}
	return NULL;
}

/* Text has no build ID, but debug info can show that all the code that ran is the same. */
static bool has_same_code(const struct identities *identities)
{
	bool known = false;

	for (size_t i = 0; i < identities->count; i++) {
		enum code_change change = identity_code_change(identities->items[i]);

		if (change == CODE_DIFFERS)
			return false;
		known |= change == CODE_SAME;
	}
	return known;
}

/*
 * One build may hold both a call of a function and a copy of it, and two runs may take different
 * ways through it. That is no change in inlining. But a module may be built anew for one kernel.
 */
static bool may_differ(const struct time_mover *mover, const struct match_node *node)
{
	return !mover->same_code &&
	       (!mover->same_build || node->parent->identity->function->module);
}

static int add_to_edge(struct time_mover *mover, struct match_node *node)
{
	const struct observation *observed = node->runs;
	struct call_edge *edge = map_get_or_new(mover->edges, node->parent->identity->id,
						node->identity->id, &mover->match->arena,
						sizeof(*edge));

	if (!edge)
		return -ENOMEM;
	edge->may_differ = may_differ(mover, node);
	for_each_side(side) {
		const struct identity *host = find_host(mover->match, node, side);
		unsigned int kinds = node->kinds[side], timed = mover->timed_kinds[side];
		size_t nr_runs = mover->series[side].nr_runs;

		node->inlined[side] = kinds ? kinds & BIT(FRAME_INLINE) : host != NULL;
		edge->timed[side] |= (kinds & timed) != 0;
		edge->untimed[side] |= (kinds & ~timed & ~BIT(FRAME_MARKER)) != 0;
		edge->unseen[side] |= (kinds & ~timed & BIT(FRAME_UNTRACED)) != 0;
		edge->in_host[side] |= host && !(timed & BIT(FRAME_INLINE));
		edge->host_changed |= host && identity_code_change(host) != CODE_SAME;
		for (size_t i = 0; i < nr_runs; i++)
			edge->calls[side] += (observed++)->calls / (double)nr_runs;
	}
	return 0;
}

/* Whether @side holds in the caller some time that the other side shows in the callee. */
static bool hides(const struct time_mover *mover, const struct call_edge *edge, enum diff_side side)
{
	enum diff_side other = other_side(side);
	bool other_may_hide = edge->untimed[other] || edge->in_host[other];
	bool lacks_calls = !edge->timed[side] || edge->calls[side] < ALL_CALLS * edge->calls[other];

	if (!edge->timed[other] || (!edge->untimed[side] && !edge->in_host[side]))
		return false;
	if (!edge->may_differ && !edge->unseen[side] &&
	    mover->timed_kinds[side] == mover->timed_kinds[other])
		return false;
	if (!other_may_hide)
		return edge->untimed[side] || lacks_calls;
	/* Both have inlined copies. In the same code, more calls are simply more calls. */
	return lacks_calls && edge->host_changed;
}

static void note_presence(const struct time_mover *mover, struct match_node *node,
			  const struct call_edge *edge)
{
	struct presence *presence = &mover->match->presence[node->identity->id];

	for_each_side(side) {
		unsigned int outlined = BIT(FRAME_TRACED) | BIT(FRAME_UNTRACED);
		unsigned int own = node->kinds[side], other = node->kinds[other_side(side)];
		bool framed = own & BIT(FRAME_INLINE), hidden = hides(mover, edge, side);
		bool frameless = edge->in_host[side] && hidden;
		bool replaces_call = own == BIT(FRAME_INLINE) && other &&
				     !(other & BIT(FRAME_INLINE));

		if (own & outlined)
			presence->forms[side] |= FORM_OUTLINED;
		if (framed || frameless)
			presence->forms[side] |= FORM_INLINED;
		node->only_inlines[side] = edge->may_differ &&
					   (frameless || (framed && node->time_hidden) ||
					    replaces_call);
		presence->inlining_differs |= node->only_inlines[side];
	}
}

static void choose_owner(const struct time_mover *mover, struct match_node *node)
{
	size_t nr_runs = mover->series[SIDE_BASE].nr_runs + mover->series[SIDE_NEW].nr_runs;
	const struct call_edge *edge = map_get(mover->edges, node->parent->identity->id,
					       node->identity->id);
	bool timed = node->kinds[SIDE_BASE] & mover->timed_kinds[SIDE_BASE] ||
		     node->kinds[SIDE_NEW] & mover->timed_kinds[SIDE_NEW];

	node->time_hidden = hides(mover, edge, SIDE_BASE) || hides(mover, edge, SIDE_NEW);
	node->owner = timed && !node->time_hidden ? node : node->parent->owner;
	note_presence(mover, node, edge);
	if (!node->owner || node->owner == node)
		return;

	for (size_t i = 0; i < nr_runs; i++) {
		struct observation *from = &node->runs[i], *to = &node->owner->runs[i];

		to->self += from->self;
		to->variance += from->variance;
		to->charges += from->charges;
		*from = (struct observation){ .calls = from->calls };
	}
}

int hidden_time_move(struct stack_match *match, const struct series pair[NR_SIDES], bool same_build)
{
	struct map edges __cleanup(map_clear) = {};
	struct time_mover mover = { match, pair, same_build, .edges = &edges };

	match->presence = arena_alloc(&match->arena,
				      match->identities.count * sizeof(*match->presence));
	if (!match->presence)
		return -ENOMEM;
	mover.same_code = has_same_code(&match->identities);
	for_each_side(side)
		mover.timed_kinds[side] = find_timed_kinds(&pair[side]);

	for (size_t i = 1; i < match->nr_nodes; i++) {
		if (add_to_edge(&mover, match->nodes[i]))
			return -ENOMEM;
	}
	for (size_t i = 1; i < match->nr_nodes; i++)
		choose_owner(&mover, match->nodes[i]);
	return 0;
}
