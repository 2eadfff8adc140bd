// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the explored paths backwards. From an exit with the result that is sought, it goes down to
 * the function that made the value, and there back to the last test that could have avoided it.
 */
#include "infer/paths/paths.h"

#include "infer/cache.h"
#include "infer/paths/calls.h"
#include "infer/paths/candidates.h"
#include "infer/paths/execute.h"
#include "infer/paths/explore.h"

/* Reading the paths may take this much work after they are found. */
#define MAX_TOTAL_WORK (MAX_WORK + MAX_WORK / 4)
/* A test that nothing explains is less likely to have failed than one that the trace decides. */
#define COST_GUESSED_TEST 20
#define COST_VAGUE 50

struct path_finder {
	struct symbols *symbols;
	struct program *program;
	struct step_store *store;
};

struct path_finder *path_finder_new(struct symbols *symbols)
{
	struct path_finder *finder = calloc(1, sizeof(*finder));
	struct code_cache *cache = finder ? code_cache_of(symbols) : NULL;

	if (cache)
		*finder = (struct path_finder){ symbols, &cache->program,
						step_store_new(&cache->program) };
	if (cache && finder->store)
		return finder;
	free(finder);
	return NULL;
}

void path_finder_free(struct path_finder *finder)
{
	if (finder)
		step_store_free(finder->store);
	free(finder);
}

struct blame {
	struct path_search search;
	struct candidates candidates;
	struct findings findings; /* only the gap */
	struct map visited; /* the lowest cost, plus one, by node or activation, and by location */
};

/* A node that is still to be gone back from. */
struct way_back {
	const struct path_node *node;
	unsigned int cost;
};

static void blame_clear(struct blame *blame)
{
	path_search_clear(&blame->search);
	map_clear(&blame->visited);
	candidates_clear(&blame->candidates);
}

static void note_gap(struct blame *blame, enum path_gap gap, const struct function *function)
{
	if (!blame->findings.gap) {
		blame->findings.gap = gap;
		blame->findings.gap_in = function;
	}
}

/* Whether @what has not been come to before at @cost or less. */
static bool visit(struct blame *blame, const void *what, uint64_t detail, unsigned int cost)
{
	unsigned int *lowest = map_get(&blame->visited, map_key(what), detail);

	if (lowest && *lowest <= cost)
		return false;
	if (!lowest) {
		lowest = search_alloc(&blame->search, sizeof(*lowest));
		if (!lowest || !search_check(&blame->search, map_put(&blame->visited, map_key(what),
								     detail, lowest)))
			return false;
	}
	*lowest = cost;
	return true;
}

/* The step of @trail has made the result. */
static void blame_step(struct blame *blame, const struct path_trail *trail,
		       enum candidate_kind kind, unsigned int cost)
{
	search_check(&blame->search,
		     candidates_add(&blame->candidates, (struct candidate){ kind, .cost = cost },
				    trail, trail->step));
}

static void blame_maker(struct blame *blame, const struct path_trail *outer,
			const struct activation *activation, const struct maker *maker,
			unsigned int cost);

/* Notes whose result @edge has tested, and what the path has learned of it. */
static void describe_test(struct execution *run, const struct path_edge *edge,
			  const struct value *tested, unsigned int size,
			  struct candidate *candidate)
{
	const struct path_call *call = tested->returned_by;
	struct path_state after;

	candidate->tested = call;
	if (!call || call->has_result)
		return;
	state_copy(&after, edge->before);
	after.regs[REG_TEMP_A] = tested;
	if (!execute_assume(run, &after, edge->holds))
		return;
	tested = after.regs[REG_TEMP_A];
	candidate->is_tested_known = value_is_known(tested, size);
	candidate->tested_result = size < 8 ? (int32_t)(tested->bits & size_mask(size)) :
					      (int64_t)tested->bits;
}

/* Whether @value may be an error, by the type of the function that returned it. */
static bool may_be_error(struct path_search *search, const struct value *value)
{
	struct cue cue = { .call = value->returned_by };
	struct value_type type;

	if (!value->maker || value->is_constant || !search->machine.sought)
		return false;
	if (!cue.call ||
	    !search_check(search, cue_describe(search->symbols, search->program, &cue)))
		return true;
	type = cue.signature->result;
	return type.kind == VALUE_UNKNOWN || type.kind == VALUE_SIGNED || type.size == 8;
}

/* The constant's way out of one function. */
struct constant_exit {
	const struct path_trail *outer;
	const struct activation *activation;
	const struct maker *maker;
	int32_t location;
};

static void blame_test(struct blame *blame, const struct constant_exit *constant,
		       const struct path_edge *edge, bool is_in_loop, unsigned int cost)
{
	struct machine *machine = &blame->search.machine;
	struct execution run = { machine, constant->activation, .step = edge->fork };
	struct candidate candidate = { .kind = CANDIDATE_TEST };
	struct decision decision = { .fork = { constant->outer, constant->activation, edge->fork },
				     .constant = constant->maker->step };
	struct path_state before;
	struct cpu_flags test;

	state_copy(&before, edge->before);
	test = execute_test(&run, &before);
	if (edge->fork->kind == STEP_FIXUP)
		candidate.kind = CANDIDATE_FAULT;
	if (test.step && test.kind == OP_COMPARE && is_specific(test.a) &&
	    may_be_error(&blame->search, test.a)) {
		/* After "if (err == -EFOO)", the compiler writes the constant for err. */
		bool is_copy = (edge->fork->condition ^ !edge->holds) == COND_EQ &&
			       value_is(test.b, 4, machine->sought);

		if (is_copy || value_is(test.a, 4, machine->sought))
			blame_maker(blame, constant->outer, constant->activation, test.a->maker,
				    cost + !is_copy);
		if (is_copy)
			return;
	}
	if (test.step)
		describe_test(&run, edge, test.a, test.size, &candidate);
	candidate.cost = cost + (edge->is_guess ? COST_GUESSED_TEST : 0);
	decision.comparison = test.step;
	if (edge->fork->kind == STEP_BRANCH)
		decision.other_way = edge->holds ? edge->fork->next : edge->fork->other;
	decision.constant_waits = (is_in_loop && edge->is_guess && !candidate.tested) ||
				  constant->location >= NR_REGS ||
				  state_holds_in_memory(edge->before, constant->maker);
	search_check(&blame->search,
		     candidates_add_decision(&blame->candidates, candidate, &decision));
}

/* The answer is kept, as it takes a search to find. */
static enum other_way try_other_way(struct blame *blame, const struct constant_exit *constant,
				    const struct path_edge *edge)
{
	static const enum other_way answers[] = { WAY_SAME, WAY_AVOIDS, WAY_LOOPS };
	const enum other_way *answer = map_get(&blame->visited, map_key(edge), constant->location);

	if (!answer) {
		answer = &answers[explore_other_way(&blame->search, constant->activation, edge,
						    constant->location)];
		search_check(&blame->search, map_put(&blame->visited, map_key(edge),
						     constant->location, (void *)answer));
	}
	return *answer;
}

static void blame_constant(struct blame *blame, const struct constant_exit *constant,
			   struct way_back way)
{
	const struct path_trail trail = { constant->outer, constant->activation,
					  constant->maker->step };
	uint64_t key = hash_pair(map_key(constant->maker), constant->location);
	struct way_back *ways __cleanup(memory_release) = NULL;
	size_t count = 0, capacity = 0;

	for (;; way = ways[--count]) {
		for (const struct path_edge *edge = way.node->edges; edge; edge = edge->next) {
			unsigned int cost = way.cost + edge->cost - way.node->cost;
			enum other_way other;

			if (blame->search.work++ > MAX_TOTAL_WORK) {
				note_gap(blame, GAP_TOO_LARGE,
					 trail.activation->script->call->function);
				return;
			}
			other = edge->fork ? try_other_way(blame, constant, edge) : WAY_SAME;
			if (other != WAY_SAME)
				blame_test(blame, constant, edge, other == WAY_LOOPS, cost);
			else if (!edge->from)
				blame_step(blame, &trail, CANDIDATE_CONSTANT, cost);
			else if (visit(blame, edge->from, key, cost) &&
				 search_check(&blame->search,
					      array_reserve(&ways, &capacity, count + 1)))
				ways[count++] = (struct way_back){ edge->from, cost };
		}
		if (!count || blame->search.err)
			return;
	}
}

static void blame_exit(struct blame *blame, const struct path_trail *outer,
		       const struct activation *activation, const struct path_node *exit,
		       int32_t location, unsigned int cost)
{
	static const struct maker unknown = { MAKER_VAGUE };
	const struct value *value = state_get(exit->state, location);
	const struct maker *maker = value ? value->maker : &unknown;

	if (!maker || !visit(blame, exit, location, cost))
		return;
	if (maker->kind == MAKER_CONSTANT && maker->owner == activation)
		blame_constant(blame, &(struct constant_exit){ outer, activation, maker, location },
			       (struct way_back){ exit, cost });
	else
		blame_maker(blame, outer, activation, maker, cost);
}

static bool may_return(const struct path_search *search, const struct activation *run,
		       const struct path_node *exit, unsigned int size)
{
	const struct value *result = exit->state->regs[run->steps->abi->result];

	return !result || (result->maker && value_may_be(result, size, search->machine.sought));
}

/* The size in which the traced function of @plan returns what is sought. */
static unsigned int result_size(struct path_search *search, const struct activation *plan)
{
	struct cue cue = { .call = plan->script->call };

	if (plan->untraced_depth ||
	    !search_check(search, cue_describe(search->symbols, search->program, &cue)))
		return 4;
	return cue_result_has_type(&cue) ? max(cue_result_size(&cue), 4U) : 4;
}

/*
 * If there are too many paths, or none fits, less is asked of a path: first nothing of what the
 * callees did, and then nothing of calls that the trace lacks. A callee may also just be unable to
 * return what is sought, unless @is_sure says that it did.
 */
static void blame_call(struct blame *blame, const struct path_trail *outer,
		       const struct activation *plan, bool is_sure, unsigned int cost)
{
	const struct function *function = plan->script->call->function;
	struct path_search *search = &blame->search;
	unsigned int size = result_size(search, plan);

	for (int attempt = search->work > MAX_WORK_AHEAD; attempt < 3; attempt++) {
		const struct activation *run;
		bool fits = false;

		search->follows_callees = attempt == 0;
		run = calls_explore_alone(search, plan, attempt == 2);
		if (!run)
			return;
		if (run->gap == GAP_TOO_LARGE && attempt == 0)
			continue;
		for (const struct path_node *exit = run->exits; exit; exit = exit->next_exit) {
			if (!may_return(search, run, exit, size))
				continue;
			fits = true;
			blame_exit(blame, outer, run, exit, run->steps->abi->result,
				   cost + exit->cost);
		}
		if (run->gap)
			note_gap(blame, run->gap, function);
		if (fits || run->gap || (!is_sure && (run->exits || plan->untraced_depth)))
			return;
		log_debug("no path through %s fits the trace at attempt %d", plan->routine->name,
			  attempt + 1);
		if (attempt == 1)
			note_gap(blame, GAP_NO_PATH, function);
	}
}

static void blame_maker(struct blame *blame, const struct path_trail *outer,
			const struct activation *activation, const struct maker *maker,
			unsigned int cost)
{
	struct path_trail trail = { outer, activation, maker->step };
	const struct activation *callee = maker->callee;

	if (maker->kind == MAKER_CALL && maker->owner == activation) {
		if (maker->exit)
			blame_exit(blame, &trail, callee, maker->exit, maker->location, cost);
		else if (visit(blame, callee, 0, cost))
			blame_call(blame, &trail, callee,
				   !callee->untraced_depth && callee->script->call->has_result,
				   cost);
		return;
	}
	if (maker->kind == MAKER_CHOICE && maker->owner == activation)
		search_check(&blame->search,
			     candidates_add_decision(
				     &blame->candidates,
				     (struct candidate){ CANDIDATE_TEST,
							 .cost = cost + COST_GUESSED_TEST },
				     &(struct decision){ trail, maker->step, maker->step }));
	else if (maker->step && maker->step->kind == STEP_CALL)
		blame_step(blame, &trail, CANDIDATE_CALL, cost + COST_VAGUE);
	else if (maker->step && maker->step->kind == STEP_FIXUP)
		blame_step(blame, &trail, CANDIDATE_FAULT, cost);
	else
		blame_step(blame, &trail, CANDIDATE_VALUE, cost + COST_VAGUE);
}

int path_finder_search(struct path_finder *finder, const struct path_call *call, int64_t result,
		       struct arena *arena, struct findings *ret)
{
	struct blame blame __cleanup(blame_clear) = {
		.search = { finder->symbols, finder->program, finder->store,
			    .machine.sought = result, .explore = explore },
		.candidates.arena = arena,
	};
	const struct activation *plan = calls_prepare(&blame.search, call);

	if (plan)
		blame_call(&blame, NULL, plan, true, 0);
	if (!search_check(&blame.search, 0))
		return blame.search.err;
	if (!blame.candidates.count)
		note_gap(&blame, plan ? GAP_NO_PATH : GAP_NO_CODE, call->function);
	log_debug("%s: %zu candidates after %llu steps", call->function->name,
		  blame.candidates.count, (unsigned long long)blame.search.work);

	if (blame.candidates.unreliable_in)
		note_gap(&blame, GAP_NO_LINES, blame.candidates.unreliable_in);
	*ret = blame.findings;
	ret->syscall_args_read = blame.search.machine.syscall_args_read;
	return candidates_finish(&blame.candidates, ret);
}
