// SPDX-License-Identifier: GPL-2.0-only
/*
 * The line table is only the compiler's account of code that it has merged and moved. A decision has
 * three witnesses: its comparison, its branch and its constant. Where they name different places,
 * each place becomes a candidate.
 */
#include "infer/paths/candidates.h"

#include <string.h>

/* From a test down to the statement that it guards. */
#define NEAR_LINES 3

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
	size_t i = 0;

	if (array_reserve(&candidates->items, &candidates->capacity, candidates->count + 1))
		return -ENOMEM;
	while (i < candidates->count &&
	       !is_same_line(last_frame(&candidates->items[i]), last_frame(&candidate)))
		i++;
	if (i == candidates->count)
		candidates->count++;
	else if (candidates->items[i].cost <= candidate.cost)
		return 0;
	candidates->items[i] = candidate;
	return 0;
}

/* An inlined function may make the error, or only the answer for which its caller makes one. */
static int add_spot(struct candidates *candidates, struct candidate candidate,
		    const struct spot *spot)
{
	size_t fewest = candidate.kind == CANDIDATE_TEST ? spot->fewest : spot->most;

	candidate.frames = spot->frames;
	for (size_t count = spot->most; count >= fewest; count--, candidate.cost++) {
		candidate.nr_frames = count;
		if (add_line(candidates, candidate))
			return -ENOMEM;
	}
	return 0;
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

static const struct path_frame *innermost(const struct spot *spot)
{
	return &spot->frames[spot->most - 1];
}

static int add_tests(struct candidates *candidates, struct candidate candidate,
		     const struct decision *decision, const struct spot *fork)
{
	struct path_trail trail = decision->fork;
	struct spot comparison;
	int err;

	if (!decision->comparison)
		return add_spot(candidates, candidate, fork);
	err = spot_of_step(candidates, decision, decision->comparison, &comparison);
	if (err)
		return err;
	if (trail.step->kind == STEP_PLAIN) {
		/* A test that needs no branch may have got the line of either of its outcomes. */
		trail.step = decision->comparison;
		trail.wants_statement = true;
		err = candidates_add(candidates, candidate, &trail, decision->constant);
		candidate.cost++;
	} else if (innermost(fork)->position.line || !innermost(&comparison)->position.line) {
		err = add_spot(candidates, candidate, fork);
		candidate.cost += 2;
		if (!innermost(&comparison)->position.line)
			return err;
	}
	return err ? err : add_spot(candidates, candidate, &comparison);
}

int candidates_add_decision(struct candidates *candidates, struct candidate candidate,
			    const struct decision *decision)
{
	struct spot fork, constant;
	int err = spot_of_step(candidates, decision, decision->fork.step, &fork);

	if (!err)
		err = spot_of_step(candidates, decision, decision->constant, &constant);
	if (err)
		return err;
	err = add_tests(candidates, candidate, decision, &fork);
	if (err || !decision->constant_waits)
		return err;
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
