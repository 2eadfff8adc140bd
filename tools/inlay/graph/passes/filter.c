// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/filter.h"

#include <errno.h>

#include "trace/pattern.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* Where a call stands, as far as that changes its chain. */
enum situation {
	PARENT_MISSING = BIT(0),
	OUTSIDE_ROOTS = BIT(1),
	KEPT_APART = BIT(2), /* an interrupt, with --irqs=separate */
};

/* What the patterns make of one link in one situation. */
struct filtered_link {
	struct link link;
	struct link bare; /* for a call that is not shown: the marker at most */
	const struct chain *root; /* the added frame that -G names, if that makes it a root */
	bool is_root, pruned, untraced, hidden;
};

/* The calls that an added root makes one after another are chosen together. */
struct last_choice {
	const struct chain *root;
	bool chosen;
};

struct filter {
	struct chooser *chooser;
	const struct graph_config *config;
	const struct selection *selection;
	bool has_patterns; /* or anything else that changes links */
	struct map filtered_links;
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
	       !selection_chooses_calls(selection) && !selection->max_depth &&
	       !selection->thresh_ns && config->irqs == IRQS_KEEP;
}

struct filter *filter_new(const struct graph_config *config, struct chooser *chooser)
{
	struct filter *filter = malloc(sizeof(*filter));

	if (filter)
		*filter = (struct filter){ chooser, config, config->selection,
					   has_patterns(config) };
	return filter;
}

void filter_free(struct filter *filter)
{
	if (!filter)
		return;
	map_clear(&filter->filtered_links);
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

static int filter_link(const struct filter *filter, const struct link *link, unsigned int situation,
		       struct filtered_link *filtered)
{
	const struct selection *selection = filter->selection;
	const struct chain *chain = situation & PARENT_MISSING ? link->lone_chain : link->chain;
	const struct chain *root = NULL;

	if (situation & OUTSIDE_ROOTS)
		root = find_match(&selection->graph, link->chain);
	filtered->root = root;
	filtered->is_root = root || matches(&selection->graph, link->function);
	if (root)
		chain = link->chain;
	filtered->pruned = matches(&selection->nograph, link->function) ||
			   find_match(&selection->nograph, link->chain);
	filtered->untraced = matches(&selection->notrace, link->function) ||
			     (selection->trace.count &&
			      !matches(&selection->trace, link->function));
	filtered->hidden = matches(filter->config->hide, link->function);

	filtered->bare = *link;
	filtered->bare.chain = NULL;
	if (situation & KEPT_APART && make_marker(&filtered->bare.chain))
		return -ENOMEM;
	filtered->link = filtered->bare;
	if (append_visible(filter, chain, root ? root->outer : NULL, &filtered->link.chain))
		return -ENOMEM;
	if (filter->config->no_inline)
		filtered->link.flags &= LINK_VIA_UNTRACED;
	if (root)
		filtered->link.flags |= LINK_ROOT_IN_CHAIN;
	return 0;
}

static const struct filtered_link *find_filtered(struct filter *filter, const struct link *link,
						 unsigned int situation)
{
	struct filtered_link *filtered = map_get(&filter->filtered_links, map_key(link), situation);

	if (filtered)
		return filtered;
	filtered = arena_alloc(&filter->arena, sizeof(*filtered));
	if (!filtered || filter_link(filter, link, situation, filtered) ||
	    map_put(&filter->filtered_links, map_key(link), situation, filtered))
		return NULL;
	return filtered;
}

static unsigned int situation_of(const struct filter *filter, const struct call *call)
{
	unsigned int situation = call->filter.in_root ? 0 : OUTSIDE_ROOTS;

	if (call->parent && !call->parent->filter.chain_shown)
		situation |= PARENT_MISSING;
	if (call->role.interrupt && filter->config->irqs == IRQS_SEPARATE &&
	    !(call->parent && call->parent->role.in_interrupt))
		situation |= KEPT_APART;
	return situation;
}

/* A call that is still open when it must be filtered gets the benefit of the doubt. */
static bool is_cut_off(const struct filter *filter, const struct call *call)
{
	const struct selection *selection = filter->selection;

	return (selection->max_depth && call->filter.level > selection->max_depth) ||
	       (call->has_duration && (uint64_t)call->duration_ns < selection->thresh_ns);
}

static void select_call(const struct filter *filter, struct call *call, bool hidden)
{
	struct call_filter *state = &call->filter;
	bool spared = ++state->level == 1 && filter->config->keep_outermost;

	state->selected = true;
	state->cut_off |= !spared && is_cut_off(filter, call);
	state->chain_shown = spared || !state->cut_off;
	state->shown = spared || (!state->cut_off && !hidden);
}

/* Whether @call is one of those among which --where, --first and --time choose. */
static bool is_candidate(const struct filter *filter, const struct call *call,
			 const struct filtered_link *filtered)
{
	if (call->filter.pruned || call->off_target)
		return false;
	/* One that thresh= will take must not count for --first. */
	if (!filtered->root && !filter->config->keep_outermost && is_cut_off(filter, call))
		return false;
	if (filter->selection->graph.count)
		return filtered->is_root && !call->filter.in_root;
	return !call->filter.level && !filtered->untraced;
}

/* Returns 1 if @call may be selected, 0 if not, or a negative errno. */
static int choose(const struct filter *filter, const struct task *task, struct call *call,
		  const struct filtered_link *filtered, struct last_choice *last)
{
	const struct selection *selection = filter->selection;
	int ret;

	if (!is_candidate(filter, call, filtered)) {
		if (!call->role.interrupt)
			last->root = NULL;
		return !selection->graph.count || call->filter.in_root;
	}
	if (filtered->root && filtered->root == last->root)
		return last->chosen;
	*last = (struct last_choice){ filtered->root };
	if (!chooser_in_window(filter->chooser, call))
		return 0;
	ret = chooser_choose(filter->chooser, task, call, filtered->root);
	last->chosen = ret > 0;
	/* With a pattern, a further match inside it gets its own chance. */
	call->filter.pruned = !ret && !selection->graph.count && !selection->trace.count;
	return ret;
}

static int filter_call(struct filter *filter, const struct task *task, struct call *call,
		       struct last_choice *last)
{
	static const struct filtered_link plain;
	const struct filtered_link *filtered = &plain;
	unsigned int situation = situation_of(filter, call);
	int chosen = 1;

	if (filter->has_patterns || situation) {
		filtered = find_filtered(filter, call->link, situation);
		if (!filtered)
			return -ENOMEM;
	}
	if (filtered->pruned || (call->role.interrupt && filter->config->irqs == IRQS_DROP))
		call->filter.pruned = true;
	if (filter->chooser)
		chosen = choose(filter, task, call, filtered, last);
	if (chosen < 0)
		return chosen;
	if (chosen && filtered->is_root)
		call->filter.in_root = true;

	if (chosen && call->filter.in_root && !call->filter.pruned && !call->off_target &&
	    !filtered->untraced)
		select_call(filter, call, filtered->hidden);

	if (filtered != &plain)
		call->link = call->filter.chain_shown ? &filtered->link : &filtered->bare;
	return 0;
}

/* A sleep is told in the innermost call that is shown, however far below that it was. */
static bool is_text_cut_off(const struct filter *filter, const struct call *text)
{
	const struct event *event = &text->records->record.event;
	const struct sleep *sleep = event->data;

	if (event->type != EVENT_SLEPT)
		return text->filter.cut_off;
	return !text->filter.level ||
	       sleep->asleep_ns + sleep->runnable_ns < filter->selection->thresh_ns;
}

static bool shows_text(const struct filter *filter, const struct call *text)
{
	if (filter->chooser && !filter->selection->graph.count && !text->filter.level &&
	    !chooser_takes_text(filter->chooser, text))
		return false;
	return text->filter.in_root && !text->filter.pruned && !is_text_cut_off(filter, text) &&
	       !text->off_target && !(text->parent && text->parent->off_target);
}

/* A trace event may have frames of its own, which -G, -g and --hide can name. */
static int filter_text(struct filter *filter, struct call *text, const struct last_choice *last)
{
	if (text->link) {
		unsigned int situation = situation_of(filter, text);
		const struct filtered_link *filtered = find_filtered(filter, text->link, situation);
		bool in_chain;

		if (!filtered)
			return -ENOMEM;
		in_chain = filtered->link.flags & LINK_ROOT_IN_CHAIN;
		if (in_chain && filter->chooser)
			in_chain = last->chosen && last->root == filtered->root;
		text->filter.in_root |= in_chain;
		text->filter.pruned |= filtered->pruned;
		text->link = in_chain || !(situation & PARENT_MISSING) ? &filtered->link : NULL;
	}
	text->filter.shown = shows_text(filter, text);
	return 0;
}

int filter_apply(struct filter *filter, const struct task *task, struct call *first)
{
	struct last_choice last = {};
	struct call *parent = first->parent;
	struct call_filter inherited = { .in_root = !filter->selection->graph.count };

	if (parent) {
		inherited = parent->filter;
		inherited.shown = inherited.chain_shown = false;
		inherited.selected = inherited.shows_content = false;
	}
	call_for_each_child(call, first) {
		int err = 0;

		if (!call->emitted) {
			call->filter = inherited;
			err = call->is_text ? filter_text(filter, call, &last) :
					      filter_call(filter, task, call, &last);
		}
		if (!err && call->callees)
			err = filter_apply(filter, task, call->callees);
		if (err)
			return err;
		if (parent && (call->filter.shown || call->filter.shows_content))
			parent->filter.shows_content = true;
	}
	return 0;
}
