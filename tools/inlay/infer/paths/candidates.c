// SPDX-License-Identifier: GPL-2.0-only
/*
 * The line table is only the compiler's account of code that it has merged and moved. A decision has
 * three witnesses: its comparison, its branch and its constant. Where they name different places,
 * each place becomes a candidate.
 */
#include "infer/paths/candidates.h"

#include <string.h>

#include "infer/paths/merged.h"

/* Distances in lines: from a test to the one statement that it guards, and to the end of a block. */
#define NEAR_LINES 2
#define BLOCK_LINES 6
/* From a test to a return that its function falls through to. */
#define FALL_LINES 20

static const struct path_frame *last_frame(const struct candidate *candidate)
{
	return &candidate->frames[candidate->nr_frames - 1];
}

static bool is_same_line(const struct path_frame *a, const struct path_frame *b)
{
	return a->function->source_name == b->function->source_name &&
	       a->position.file == b->position.file && a->position.line == b->position.line;
}

static int add_line(struct candidates *candidates, struct candidate candidate)
{
	struct candidate *known;
	unsigned int caveats;
	size_t i = 0;

	if (array_reserve(&candidates->items, &candidates->capacity, candidates->count + 1))
		return -ENOMEM;
	while (i < candidates->count &&
	       !is_same_line(last_frame(&candidates->items[i]), last_frame(&candidate)))
		i++;
	if (i == candidates->count) {
		candidates->items[candidates->count++] = candidate;
		return 0;
	}
	known = &candidates->items[i];
	caveats = known->caveats & candidate.caveats;
	if (candidate.cost < known->cost)
		*known = candidate;
	known->caveats = caveats;
	return 0;
}

/* An inlined function may make the error, or only the answer for which its caller makes one. */
static int add_spot(struct candidates *candidates, struct candidate candidate,
		    const struct spot *spot)
{
	size_t fewest = candidate.kind == CANDIDATE_TEST ? spot->fewest : spot->most;
	unsigned int cost = candidate.cost, caveats = candidate.caveats;

	candidate.frames = spot->frames;
	if (!spot_frame(spot)->position.line && candidate.kind < CANDIDATE_VALUE)
		candidates->unreliable_in = spot_frame(spot)->function;
	for (size_t count = spot->most; count >= fewest; count--, candidate.last_line = 0) {
		candidate.nr_frames = count;
		candidate.nr_inner = spot->most - count;
		candidate.caveats = caveats | (candidate.nr_inner ? CAVEAT_CALLER : 0) |
				    (spot->prefers_caller && count > fewest ? CAVEAT_HEADER : 0);
		candidate.cost = cost +
				 (spot->prefers_caller ? count - fewest : spot->most - count);
		if (add_line(candidates, candidate))
			return -ENOMEM;
	}
	return 0;
}

/* Adds another line of the function of @spot. */
static int add_beside(struct candidates *candidates, struct candidate candidate, struct spot spot,
		      unsigned int line)
{
	struct path_frame *frames = arena_copy(candidates->arena, spot.frames,
					       spot.most * sizeof(*frames));

	if (!frames)
		return -ENOMEM;
	frames[spot.most - 1].position.line = line;
	spot.frames = frames;
	return add_spot(candidates, candidate, &spot);
}

int candidates_add(struct candidates *candidates, struct candidate candidate,
		   const struct path_trail *trail, const struct path_step *constant)
{
	struct spot spot;
	int err = spot_of(trail, constant, candidates->arena, &spot);

	return err ? err : add_spot(candidates, candidate, &spot);
}

static int spot_of_step(struct candidates *candidates, const struct decision *decision,
			const struct path_step *step, struct spot *ret)
{
	struct path_trail trail = decision->fork;

	trail.step = step;
	return spot_of(&trail, decision->constant, candidates->arena, ret);
}

static unsigned int line_of(const struct spot *spot)
{
	return spot_frame(spot)->position.line;
}

/* The line of @spot, or 0 if that is not in the function of @other. */
static unsigned int line_beside(const struct spot *spot, const struct spot *other)
{
	const struct path_frame *frame = spot_frame(spot), *beside = spot_frame(other);

	return frame->function == beside->function &&
			       frame->position.file == beside->position.file ?
		       frame->position.line :
		       0;
}

/* The register that @step compares with a number, or -1. */
static int compared_register(const struct path_step *step)
{
	const struct op *op = step && step->nr_ops ? step->ops : NULL;

	return op && op->kind == OP_COMPARE && op->a.kind == INPUT_REGISTER &&
			       op->b.kind == INPUT_NUMBER ?
		       (int)op->a.value :
		       -1;
}

/* Whether the branch before @comparison has compared the same register, as those of a switch do. */
static bool continues_switch(const struct path_step *comparison)
{
	const struct path_step *step = comparison;

	while (step && step->kind == STEP_PLAIN)
		step = step_before(step);
	return step && step->kind == STEP_BRANCH && compared_register(comparison) >= 0 &&
	       compared_register(step_before(step)) == compared_register(comparison);
}

/* A test that needs no branch may have got the line of either outcome, or of an equal one elsewhere. */
static int add_select(struct candidates *candidates, struct candidate candidate,
		      const struct decision *decision, const struct spot *comparison)
{
	const struct function *function = spot_frame(comparison)->function;
	struct path_trail trail = decision->fork;
	struct statements before;
	int err;

	trail.step = decision->comparison;
	err = statements_before(&trail, function, REACH_BLOCK, &before);
	/* Cases that need no branch have had their own tests settled on the way, and lost those lines. */
	if (!before.count && continues_switch(decision->comparison))
		candidates->unreliable_in = function;
	if (!err)
		err = statements_before(&trail, function, REACH_JUNCTION, &before);
	if (!err && before.count && spot_frame(comparison)->position.file == function->file) {
		bool is_its_start = lies_below(line_of(comparison), before.lines[0], 0,
					       BLOCK_LINES);
		struct candidate statement = candidate;

		statement.cost += is_its_start ? 0 : 2;
		err = add_beside(candidates, statement, *comparison, before.lines[0]);
	} else {
		candidates->unreliable_in = function;
	}
	candidate.cost++;
	return err ? err : add_spot(candidates, candidate, comparison);
}

static int add_tests(struct candidates *candidates, struct candidate candidate,
		     const struct decision *decision, const struct spot *fork)
{
	struct spot comparison;
	int err;

	if (!decision->comparison)
		return add_spot(candidates, candidate, fork);
	err = spot_of_step(candidates, decision, decision->comparison, &comparison);
	if (err)
		return err;
	if (decision->fork.step->kind == STEP_PLAIN)
		return add_select(candidates, candidate, decision, &comparison);
	if (line_of(fork) || !line_of(&comparison)) {
		err = add_spot(candidates, candidate, fork);
		candidate.cost += 2;
		candidate.last_line = 0;
	}
	return err || !line_of(&comparison) ? err : add_spot(candidates, candidate, &comparison);
}

static int add_merged_tests(struct candidates *candidates, struct candidate candidate,
			    const struct decision *decision, const struct spot *fork,
			    unsigned int constant_line)
{
	struct statements merged;
	int err = merged_tests_find(decision, fork, constant_line, &merged);

	candidate = (struct candidate){ CANDIDATE_TEST, .caveats = CAVEAT_MERGED,
					.cost = candidate.cost + 1 };
	for (size_t i = 0; !err && i < merged.count; i++)
		err = add_beside(candidates, candidate, *fork, merged.lines[i]);
	return err;
}

/* The other tests from which the code is sure to come to a constant. */
struct rival_tests {
	bool exist;
	bool guard; /* the constant's line */
};

static int find_rivals(struct candidates *candidates, const struct decision *decision,
		       const struct spot *fork, unsigned int constant_line, struct rival_tests *ret)
{
	const struct path_step **forks __cleanup(memory_release) = NULL;
	int count = steps_forks_to(decision->fork.activation->steps, decision->constant, &forks);

	/* Without any, the constant is loaded before the tests, and may serve them all. */
	*ret = (struct rival_tests){ .exist = !count };
	for (int i = 0; i < count; i++) {
		struct spot other;
		int err = spot_of_step(candidates, decision, forks[i], &other);
		unsigned int line = err ? 0 : line_beside(&other, fork);

		if (err)
			return err;
		if (line == line_of(fork))
			continue;
		ret->exist = true;
		ret->guard |= lies_below(constant_line, line, 0, 1);
	}
	return min(count, 0);
}

/*
 * The constant's line is often that of an equal return, or of other code. So it is only offered beside
 * a test, where no test stands right above it: in a case of a switch, or at the end of a function.
 */
static int add_far_constant(struct candidates *candidates, struct candidate *test,
			    const struct decision *decision, const struct spot *fork,
			    const struct spot *constant)
{
	unsigned int line = line_beside(constant, fork), from = line_of(fork);
	struct path_trail trail = decision->fork;
	struct rival_tests rivals;
	int err;

	trail.step = decision->constant;
	err = line > from + 1 && test->kind == CANDIDATE_TEST ? step_has_own_line(&trail) : 0;
	if (err <= 0)
		return err;
	err = find_rivals(candidates, decision, fork, line, &rivals);
	if (err || rivals.guard)
		return err;
	if (line <= from + BLOCK_LINES)
		test->last_line = line;
	if (rivals.exist && line > from + FALL_LINES)
		return 0;
	return add_spot(candidates,
			(struct candidate){ CANDIDATE_CONSTANT, .caveats = CAVEAT_CONSTANT,
					    .test_line = from, .cost = test->cost + 1 },
			constant);
}

int candidates_add_decision(struct candidates *candidates, struct candidate candidate,
			    const struct decision *decision)
{
	bool is_from_clang = decision->fork.activation->steps->is_from_clang;
	struct spot fork, constant;
	int err = spot_of_step(candidates, decision, decision->fork.step, &fork);

	if (!err)
		err = spot_of_step(candidates, decision, decision->constant, &constant);
	if (!err && decision->constant != decision->fork.step)
		err = add_far_constant(candidates, &candidate, decision, &fork, &constant);
	if (!err)
		err = add_tests(candidates, candidate, decision, &fork);
	if (!err && !is_from_clang && candidate.kind == CANDIDATE_TEST)
		err = add_merged_tests(candidates, candidate, decision, &fork,
				       line_beside(&constant, &fork));
	if (err)
		return err;

	/* clang leaves no mark of a statement whose code it has merged with another's. */
	if (is_from_clang)
		candidates->unreliable_in = spot_frame(&fork)->function;
	if (!decision->constant_waits)
		return 0;
	return add_spot(candidates,
			(struct candidate){ CANDIDATE_CONSTANT, .cost = candidate.cost + 1 },
			&constant);
}

static bool has_test_near(const struct candidates *candidates, const struct position *position)
{
	for (size_t i = 0; i < candidates->count; i++) {
		const struct candidate *other = &candidates->items[i];
		const struct position *test = &last_frame(other)->position;

		if (other->kind == CANDIDATE_TEST && test->file == position->file &&
		    abs((int)(test->line - position->line)) <= NEAR_LINES)
			return true;
	}
	return false;
}

/* A constant next to a test says the same as that. */
static void drop_near_constants(struct candidates *candidates)
{
	for (size_t i = candidates->count; i--;) {
		struct candidate *candidate = &candidates->items[i];

		if (candidate->kind == CANDIDATE_CONSTANT &&
		    has_test_near(candidates, &last_frame(candidate)->position))
			*candidate = candidates->items[--candidates->count];
	}
}

static int by_cost(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;
	const struct position *p = &last_frame(x)->position, *q = &last_frame(y)->position;

	if (x->cost != y->cost)
		return compare(x->cost, y->cost);
	return p->line != q->line ? compare(p->line, q->line) :
				    strcmp(p->file ?: "", q->file ?: "");
}

int candidates_finish(struct candidates *candidates, struct findings *findings)
{
	drop_near_constants(candidates);
	array_sort(candidates->items, candidates->count, sizeof(*candidates->items), by_cost);
	findings->count = candidates->count;
	if (!candidates->count)
		return 0;
	findings->candidates = arena_copy(candidates->arena, candidates->items,
					  candidates->count * sizeof(*candidates->items));
	return findings->candidates ? 0 : -ENOMEM;
}

void candidates_clear(struct candidates *candidates)
{
	free(candidates->items);
}
