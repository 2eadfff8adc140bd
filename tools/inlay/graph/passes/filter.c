// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/filter.h"

#include <errno.h>

#include "trace/pattern.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

#define INHERITED (CALL_IN_ROOT | CALL_PRUNED | CALL_CUT_OFF)

/* Where a call stands, as far as that changes its chain. */
enum situation {
	PARENT_MISSING = BIT(0),
	OUTSIDE_ROOTS = BIT(1),
	KEPT_APART = BIT(2), /* an interrupt, with --irqs=separate */
};

/* What the patterns make of one link in one situation. */
struct verdict {
	struct link link;
	struct link bare; /* for a call that is not shown: the marker at most */
	bool is_root, pruned, untraced, hidden;
};

struct filter {
	const struct graph_config *config;
	const struct selection *selection;
	bool has_patterns; /* or anything else that needs verdicts */
	struct map verdicts;
	struct arena arena;
};

static bool has_patterns(const struct graph_config *config)
{
	const struct selection *selection = config->selection;

	return selection->graph.count || selection->nograph.count || selection->trace.count ||
	       selection->notrace.count || (config->hide && config->hide->count) ||
	       config->no_inline;
}

bool filter_takes_all(const struct graph_config *config)
{
	const struct selection *selection = config->selection;

	return !has_patterns(config) && !selection_has_targets(selection) &&
	       !selection->max_depth && !selection->thresh_ns && config->irqs == IRQS_KEEP;
}

int filter_new(const struct graph_config *config, struct filter **ret)
{
	const struct selection *selection = config->selection;
	struct filter *filter = calloc(1, sizeof(*filter));

	if (!filter)
		return -ENOMEM;
	filter->config = config;
	filter->selection = selection;
	filter->has_patterns = has_patterns(config);
	*ret = filter;
	return 0;
}

void filter_free(struct filter *filter)
{
	if (!filter)
		return;
	map_clear(&filter->verdicts);
	arena_clear(&filter->arena);
	free(filter);
}

static bool matches(const struct strlist *patterns, const struct function *function)
{
	return patterns && (any_pattern_matches(patterns, function->name, function->module) ||
			    any_pattern_matches(patterns, function->source_name, function->module));
}

/* The outermost frame of @chain that matches, or NULL. */
static const struct chain *find_match(const struct strlist *patterns, const struct chain *chain)
{
	const struct chain *found = NULL;

	for (; chain; chain = chain->outer) {
		if (matches(patterns, chain->function))
			found = chain;
	}
	return found;
}

/* Appends to *@ret the frames of @chain that lie inside @above and are not hidden. */
static int append_visible(const struct filter *filter, const struct chain *chain,
			  const struct chain *above, const struct chain **ret)
{
	if (chain == above || filter->config->no_inline)
		return 0;
	if (append_visible(filter, chain->outer, above, ret))
		return -ENOMEM;
	if (matches(filter->config->hide, chain->function))
		return 0;
	*ret = chain_move(chain, *ret);
	return *ret ? 0 : -ENOMEM;
}

static int make_marker(const struct chain **ret)
{
	struct chain key = { .function = function_named("[irq]"), .kind = FRAME_MARKER };

	*ret = key.function ? chain_get(&key) : NULL;
	return *ret ? 0 : -ENOMEM;
}

static int judge_link(const struct filter *filter, const struct link *link, unsigned int situation,
		      struct verdict *verdict)
{
	const struct selection *selection = filter->selection;
	const struct chain *chain = situation & PARENT_MISSING ? link->lone_chain : link->chain;
	const struct chain *root = NULL;

	if (situation & OUTSIDE_ROOTS)
		root = find_match(&selection->graph, link->chain);
	verdict->is_root = root || matches(&selection->graph, link->function);
	if (root)
		chain = link->chain;
	verdict->pruned = matches(&selection->nograph, link->function) ||
			  find_match(&selection->nograph, link->chain);
	verdict->untraced = matches(&selection->notrace, link->function) ||
			    (selection->trace.count && !matches(&selection->trace, link->function));
	verdict->hidden = matches(filter->config->hide, link->function);

	verdict->bare = *link;
	verdict->bare.chain = NULL;
	if (situation & KEPT_APART && make_marker(&verdict->bare.chain))
		return -ENOMEM;
	verdict->link = verdict->bare;
	if (append_visible(filter, chain, root ? root->outer : NULL, &verdict->link.chain))
		return -ENOMEM;
	if (filter->config->no_inline)
		verdict->link.flags &= LINK_VIA_UNTRACED;
	if (root)
		verdict->link.flags |= LINK_ROOT_IN_CHAIN;
	return 0;
}

static const struct verdict *verdict_on(struct filter *filter, const struct link *link,
					unsigned int situation)
{
	struct verdict *verdict = map_get(&filter->verdicts, map_key(link), situation);

	if (verdict)
		return verdict;
	verdict = arena_alloc(&filter->arena, sizeof(*verdict));
	if (!verdict || judge_link(filter, link, situation, verdict) ||
	    map_put(&filter->verdicts, map_key(link), situation, verdict))
		return NULL;
	return verdict;
}

static unsigned int situation_of(const struct filter *filter, const struct call *call)
{
	unsigned int situation = call->flags & CALL_IN_ROOT ? 0 : OUTSIDE_ROOTS;

	if (call->parent && !(call->parent->flags & CALL_CHAIN_SHOWN))
		situation |= PARENT_MISSING;
	if (call->flags & CALL_INTERRUPT && filter->config->irqs == IRQS_SEPARATE &&
	    !(call->parent && call->parent->flags & CALL_IN_INTERRUPT))
		situation |= KEPT_APART;
	return situation;
}

/* A call that is still open when it must be judged gets the benefit of the doubt. */
static bool is_cut_off(const struct filter *filter, const struct call *call)
{
	const struct selection *selection = filter->selection;

	return (selection->max_depth && call->level > selection->max_depth) ||
	       (call->flags & CALL_HAS_DURATION &&
		(uint64_t)call->duration_ns < selection->thresh_ns);
}

static void select_call(const struct filter *filter, struct call *call, bool hidden)
{
	call->flags |= CALL_SELECTED;
	call->level++;
	if (call->level == 1 && filter->config->keep_outermost)
		call->flags |= CALL_CHAIN_SHOWN | CALL_SHOWN;
	else if (call->flags & CALL_CUT_OFF || is_cut_off(filter, call))
		call->flags |= CALL_CUT_OFF;
	else
		call->flags |= CALL_CHAIN_SHOWN | (hidden ? 0 : CALL_SHOWN);
}

static int judge_call(struct filter *filter, struct call *call)
{
	static const struct verdict plain;
	const struct verdict *verdict = &plain;
	unsigned int situation = situation_of(filter, call);

	if (filter->has_patterns || situation) {
		verdict = verdict_on(filter, call->link, situation);
		if (!verdict)
			return -ENOMEM;
	}
	if (verdict->pruned || (call->flags & CALL_INTERRUPT && filter->config->irqs == IRQS_DROP))
		call->flags |= CALL_PRUNED;
	if (verdict->is_root)
		call->flags |= CALL_IN_ROOT;

	if ((call->flags & (CALL_IN_ROOT | CALL_PRUNED | CALL_UNSELECTED)) == CALL_IN_ROOT &&
	    !verdict->untraced)
		select_call(filter, call, verdict->hidden);

	if (verdict != &plain)
		call->link = call->flags & CALL_CHAIN_SHOWN ? &verdict->link : &verdict->bare;
	return 0;
}

static void judge_text(struct call *text)
{
	const struct call *parent = text->parent;

	if ((text->flags & (INHERITED | CALL_UNSELECTED)) == CALL_IN_ROOT &&
	    (!parent || !(parent->flags & CALL_UNSELECTED)))
		text->flags |= CALL_SHOWN;
}

int filter_apply(struct filter *filter, struct call *first)
{
	struct call *parent = first->parent;
	unsigned int inherited = filter->selection->graph.count ? 0 : CALL_IN_ROOT;

	if (parent)
		inherited = parent->flags & INHERITED;
	call_for_each_child(call, first) {
		int err = 0;

		if (!(call->flags & CALL_EMITTED)) {
			call->flags |= inherited;
			call->level = parent ? parent->level : 0;
			if (call->flags & CALL_TEXT)
				judge_text(call);
			else
				err = judge_call(filter, call);
		}
		if (!err && call->callees)
			err = filter_apply(filter, call->callees);
		if (err)
			return err;
		if (parent && call->flags & (CALL_SHOWN | CALL_SHOWS_CONTENT))
			parent->flags |= CALL_SHOWS_CONTENT;
	}
	return 0;
}
