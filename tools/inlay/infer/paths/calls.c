// SPDX-License-Identifier: GPL-2.0-only
/*
 * A callee is explored if that can tell something: which results it can have had, or what it left in
 * its caller's variables. Otherwise its result stands for it, until that turns out to be the error.
 */
#include "infer/paths/calls.h"

#include <limits.h>

#include "infer/flow.h"
#include "infer/paths/passing.h"

#define MAX_UNTRACED_DEPTH 5
#define MAX_UNTRACED_WORK 4000
/* For one that may make the next traced call or fault, and so is likelier to matter. */
#define MAX_CALLING_WORK 40000
/* So many entries of one call with the same makers are explored apart. Further ones are merged. */
#define MAX_ENTRIES_APART 2
#define MAX_ENTRIES 16

static const struct script *script_of(struct path_search *search, const struct path_call *call,
				      bool is_lenient)
{
	const struct script *script = map_get(&search->scripts, map_key(call), is_lenient);
	int err;

	if (script)
		return script;
	err = script_new(search->symbols, search->program, call, is_lenient, &search->machine.arena,
			 &script);
	if (!err)
		err = map_put(&search->scripts, map_key(call), is_lenient, (void *)script);
	return search_check(search, err) ? script : NULL;
}

/* The first of the activations like @key. It is never explored, and stands for them all. */
static struct activation *plan_of(struct path_search *search, const struct activation *key)
{
	uint64_t what = hash_pair(hash_pair(map_key(key->routine), map_key(key->called_by)),
				  key->frame);
	struct activation *plan = map_get(&search->activations, map_key(key->first_cue), what);

	if (plan)
		return plan;
	plan = search_alloc(search, sizeof(*plan));
	if (!plan)
		return NULL;
	*plan = *key;
	return search_check(search,
			    map_put(&search->activations, map_key(key->first_cue), what, plan)) ?
		       plan :
		       NULL;
}

static struct activation *plan_traced(struct path_search *search, const struct cue *cue,
				      unsigned int frame)
{
	const struct script *script;

	if (!cue->routine || !cue->routine->code)
		return NULL;
	script = script_of(search, cue->call, cue->call->may_lack_callees);
	if (!script)
		return NULL;
	return plan_of(search, &(struct activation){ .routine = cue->routine,
						     .script = script,
						     .first_cue = script->cues,
						     .frame = frame });
}

static struct activation *plan_untraced(const struct walker *walker, const struct path_step *step)
{
	const struct activation *caller = walker->activation;
	struct activation key = {
		.routine = step->callee,
		.script = caller->script,
		.first_cue = walker->cue,
		.called_by = step->is_tail ? caller->called_by : step,
		.called_in = step->is_tail ? caller->called_in : caller->routine->code->object,
		.frame = caller->frame + 1,
		.untraced_depth = caller->untraced_depth + 1,
	};

	return step->callee && step->callee->code ? plan_of(walker->search, &key) : NULL;
}

static struct activation *copy_plan(struct path_search *search, const struct activation *plan)
{
	struct activation *run = search_alloc(search, sizeof(*run));

	if (run) {
		*run = *plan;
		run->next_alike = NULL;
		run->makers = NULL;
		run->gap = GAP_NONE;
	}
	return run;
}

static uint64_t limit_of(const struct path_search *search, const struct activation *plan)
{
	if (!plan->untraced_depth)
		return MAX_WORK_AHEAD;
	if ((plan->first_cue->kind == CUE_BEHIND || plan->first_cue->kind == CUE_FAULT) &&
	    search->work < MAX_WORK_AHEAD)
		return search->work + MAX_CALLING_WORK;
	return search->work + MAX_UNTRACED_WORK;
}

/* The run of @plan that stands for @entry, explored now or before. NULL if there can be none. */
static struct activation *run_from(struct path_search *search, struct activation *plan,
				   struct path_state *entry)
{
	struct activation *newest = NULL, *covering = NULL, *run;
	unsigned int count = 0, nr_apart = 0;

	for (run = plan->next_alike; run; run = run->next_alike) {
		count++;
		search->work++;
		if (!state_has_same_makers(run->entry, entry))
			continue;
		if (!nr_apart++)
			newest = run;
		if (!state_covers(run->entry, entry))
			continue;
		if (state_covers(entry, run->entry))
			return run;
		covering = covering ?: run;
	}
	if (nr_apart >= MAX_ENTRIES_APART && covering)
		return covering;
	run = count < MAX_ENTRIES ? copy_plan(search, plan) : NULL;
	if (!run)
		return NULL;
	if (nr_apart >= MAX_ENTRIES_APART)
		state_widen(&search->machine, entry, newest->entry);

	search->explore(search, run, entry, min(limit_of(search, plan), (uint64_t)MAX_WORK));
	plan->gap = run->gap;
	if (run->gap || search->err)
		return NULL;
	run->next_alike = plan->next_alike;
	plan->next_alike = run;
	return run;
}

/* Goes on from each exit of the callee. False if it could not be explored. */
static bool enter(const struct walker *walker, const struct path_step *step,
		  struct activation *plan, const struct cue *cue)
{
	struct path_search *search = walker->search;
	unsigned int lowest = UINT_MAX;
	struct activation *run = NULL;
	struct path_state entry;

	if (plan && !plan->gap && plan->frame < MAX_FRAMES &&
	    passing_enter(search, walker, step, plan, &entry))
		run = run_from(search, plan, &entry);
	if (!run)
		return false;

	for (const struct path_node *exit = run->exits; exit; exit = exit->next_exit)
		lowest = min(lowest, exit->cost);
	for (const struct path_node *exit = run->exits; exit; exit = exit->next_exit) {
		struct walker after;

		walker_copy(&after, walker);
		after.cue = cue ? cue + 1 : exit->cue;
		after.cost += exit->cost - lowest;
		if (passing_return(&after, step, run, exit, cue))
			walker_arrive(&after, step->next);
	}
	return true;
}

/* Whether the callee of @cue can have got the return address that a call at @step gives. */
static bool has_return_address(const struct walker *walker, const struct path_step *step,
			       const struct cue *cue)
{
	const struct activation *caller = walker->activation;
	const struct path_step *call = step->is_tail ? caller->called_by : step;
	const struct object *object = step->is_tail ? caller->called_in :
						      caller->routine->code->object;

	if (cue->kind == CUE_OWN || cue->kind == CUE_BEHIND)
		return call && cue->object == object && step_holds(call, cue->address);
	return cue->kind == CUE_ANYWHERE || (cue->kind == CUE_TAIL && !call);
}

static bool makes_call(const struct walker *walker, const struct path_step *step)
{
	const struct cue *cue = walker->cue;

	if (!has_return_address(walker, step, cue))
		return false;
	if (!step->callee || step->callee == cue->routine)
		return true;
	if (cue->routine)
		return false;
	return cue->kind == CUE_ANYWHERE ? step->callee->name == cue->call->function->name :
					   step->callee->has_hook;
}

static bool is_worth_entering(const struct walker *walker, const struct path_step *step,
			      const struct cue *cue)
{
	const struct path_search *search = walker->search;
	unsigned int size = cue_result_size(cue);

	if (!search->follows_callees || search->work > MAX_WORK_AHEAD || !step->next)
		return false;
	if (passing_gives_stack(walker, step, cue))
		return true;
	if (!size || !(step->next->live >> walker->activation->steps->abi->result & 1))
		return false;
	return !cue->call->has_result || (int32_t)cue->call->result == search->machine.sought;
}

static void take_traced(const struct walker *walker, const struct path_step *step)
{
	const struct cue *cue = walker->cue;
	struct activation *plan;
	struct walker caller;

	walker_copy(&caller, walker);
	if (!passing_check_arguments(&caller, cue))
		return;
	plan = plan_traced(walker->search, cue, walker->activation->frame + 1);
	if (is_worth_entering(&caller, step, cue) && enter(&caller, step, plan, cue))
		return;
	passing_skip(&caller, step, plan, cue);
	caller.cue++;
	walker_arrive(&caller, step->next);
}

static bool may_come_from_behind(const struct cue *cue, const struct path_step *step)
{
	return cue->kind == CUE_BEHIND || cue->kind == CUE_FAULT ||
	       (cue->kind == CUE_ANYWHERE && step->callee);
}

/* A function that is not followed may have made any of the next calls, and jumped to the last. */
static void take_unseen(const struct walker *walker, const struct path_step *step,
			struct activation *plan)
{
	unsigned int cost = step->callee_kind == CALLEE_POINTER ? COST_RARE : 0;

	for (const struct cue *cue = walker->cue;; cue++) {
		struct walker after;

		walker->search->work++;
		walker_copy(&after, walker);
		after.cue = cue;
		after.cost += cost;
		passing_skip(&after, step, plan, NULL);
		walker_arrive(&after, step->next);

		if (has_return_address(walker, step, cue) && (step->callee || cue != walker->cue)) {
			walker_copy(&after, walker);
			after.cue = cue + 1;
			after.cost += cost;
			passing_skip(&after, step, NULL, NULL);
			passing_skip(&after, step,
				     plan_traced(walker->search, cue,
						 walker->activation->frame + 1),
				     cue);
			walker_arrive(&after, step->next);
		}
		if (!may_come_from_behind(cue, step) || walker->search->work > MAX_WORK)
			return;
	}
}

static bool never_returns(struct path_search *search, struct routine *routine)
{
	const struct flow *flow;

	return routine && routine->code &&
	       search_check(search, flow_get(search->program, routine, &flow)) && flow->complete &&
	       !flow->returns;
}

static void take_untraced(const struct walker *walker, const struct path_step *step)
{
	struct path_search *search = walker->search;
	struct activation *plan = plan_untraced(walker, step);

	if (never_returns(search, step->callee))
		return;
	if (plan && plan->untraced_depth <= MAX_UNTRACED_DEPTH &&
	    !map_get(&search->too_large, map_key(plan->routine), 0)) {
		if (enter(walker, step, plan, NULL))
			return;
		search_check(search, map_put(&search->too_large, map_key(plan->routine), 0, plan));
	}
	take_unseen(walker, step, plan);
}

void calls_take(struct walker *walker, const struct path_step *step)
{
	const struct script *script = walker->activation->script;
	const struct routine *callee = step->callee;

	if (!script) {
		passing_guess(walker, step);
		if (!never_returns(walker->search, step->callee))
			walker_arrive(walker, step->next);
		return;
	}
	if (makes_call(walker, step)) {
		take_traced(walker, step);
		if (callee)
			return;
	}
	if (!callee || !callee->has_hook || !callee->code || script->is_lenient)
		take_untraced(walker, step);
}

struct activation *calls_prepare(struct path_search *search, const struct path_call *call)
{
	struct cue cue = { .call = call };

	if (!search_check(search, cue_describe(search->symbols, search->program, &cue)))
		return NULL;
	return plan_traced(search, &cue, 0);
}

struct activation *calls_explore_alone(struct path_search *search, const struct activation *plan,
				       bool is_lenient)
{
	struct activation *run = copy_plan(search, plan);
	struct path_state entry;

	if (!run)
		return NULL;
	run->frame = 0;
	run->untraced_depth = min(run->untraced_depth, 1U);
	if (is_lenient) {
		run->script = script_of(search, plan->script->call, true);
		if (!run->script)
			return NULL;
		run->first_cue = run->script->cues;
	}
	if (!passing_enter(search, NULL, NULL, run, &entry))
		return NULL;
	search->explore(search, run, &entry,
			search->follows_callees ? MAX_WORK_FOLLOWING : MAX_WORK);
	return search->err ? NULL : run;
}
