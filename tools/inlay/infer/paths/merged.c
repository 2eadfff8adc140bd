// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "if" that was merged away leaves the mark of a statement without a branch, and below that mark
 * the lines that it guarded, without any. Other statements can look the same, so it counts only if
 * the machine code may combine two conditions, or the constant has one of those lines.
 */
#include "infer/paths/merged.h"

#include "symbols/dwarf/variables.h"

/* From one test to the next, with a comment between them. */
#define NEIGHBOUR_LINES 12
#define MAX_STEPS 24
#define TWIN_STEPS 4

enum combination {
	COMBINES_NOTHING,
	COMBINES_BITS, /* by a mask of several bits, or by joining two values */
	COMBINES_RANGE, /* a lower and an upper bound, by an offset and an unsigned comparison */
};

static enum combination combination_by(const struct op *op, enum cpu_condition condition)
{
	bool is_number = op->b.kind == INPUT_NUMBER;
	bool is_unsigned = (condition | 1) == COND_LO || (condition | 1) == COND_LS;

	/* What is not understood may be anything. */
	if (op->kind == OP_OTHER || (op->kind != OP_LOAD && op->a.kind == INPUT_UNKNOWN))
		return COMBINES_BITS;
	switch (op->kind) {
	case OP_AND:
	case OP_TEST:
		if (is_number)
			return __builtin_popcountll(op->b.value & size_mask(op->size)) > 1 ?
				       COMBINES_BITS :
				       COMBINES_NOTHING;
		return op->a.value != op->b.value ? COMBINES_BITS : COMBINES_NOTHING;
	case OP_OR:
	case OP_TEST_BIT:
		return is_number ? COMBINES_NOTHING : COMBINES_BITS;
	case OP_ADD:
	case OP_SUB:
		return is_number && is_unsigned ? COMBINES_RANGE : COMBINES_NOTHING;
	default:
		return COMBINES_NOTHING;
	}
}

/* Goes back through the block of the comparison, along what it is made of. */
static enum combination combination_of(const struct decision *decision)
{
	const struct path_step *step = decision->comparison;
	uint64_t wanted = LIVE_FLAGS;

	if (!step)
		return decision->other_way ? COMBINES_BITS : COMBINES_NOTHING;
	for (int i = 0; i < MAX_STEPS && step && wanted; i++) {
		for (unsigned int j = step->nr_ops; j--;) {
			const struct op *op = &step->ops[j];
			uint64_t written = op->kind >= OP_COMPARE ? LIVE_FLAGS : 1ULL << op->to;
			enum combination found = combination_by(op, decision->fork.step->condition);

			if (!(wanted & written) || op->kind == OP_STORE || op->kind == OP_FILL)
				continue;
			if (found)
				return found;
			wanted &= ~written;
			if (op->kind != OP_LOAD)
				wanted |= input_mask(op->a) | input_mask(op->b);
		}
		step = step_before(step);
	}
	return COMBINES_NOTHING;
}

static bool has_line_of(const struct path_trail *trail, const struct path_step *step)
{
	struct object *object = trail->activation->routine->code->object;
	const struct place *a, *b;

	/* If that cannot be told, it may be so. */
	return object_place_at(object, trail->step->address, &a) ||
	       object_place_at(object, step->address, &b) || !a || !b ||
	       a->position.line == b->position.line;
}

static bool leads_to(const struct path_step *step, const struct path_step *goal)
{
	return step && step->kind == STEP_BRANCH && (step->next == goal || step->other == goal);
}

/*
 * Two conditions that were joined may be taken apart again, into branches with one line and one end.
 * Returns the first of two such branches, or NULL.
 */
static const struct path_step *first_twin(const struct decision *decision)
{
	const struct path_step *fork = decision->fork.step, *step = decision->other_way;
	const struct path_step *end = step == fork->next ? fork->other : fork->next;

	if (!step)
		return NULL;
	step = step_before(fork);
	for (int i = 0; i < TWIN_STEPS && step && step->kind == STEP_PLAIN; i++)
		step = step_before(step);
	if (leads_to(step, end) && has_line_of(&decision->fork, step))
		return step;
	step = decision->other_way;
	for (int i = 0; i < TWIN_STEPS && step && step->kind == STEP_PLAIN; i++)
		step = step->next;
	return leads_to(step, end) && has_line_of(&decision->fork, step) ? fork : NULL;
}

static bool is_next_test(unsigned int line, unsigned int from)
{
	return lies_below(line, from, 2, NEIGHBOUR_LINES);
}

static void add_line(struct statements *merged, unsigned int line)
{
	if (merged->count < ARRAY_SIZE(merged->lines))
		merged->lines[merged->count++] = line;
}

static int add_earlier(const struct path_trail *from, enum statement_reach reach,
		       const struct spot *fork, bool is_combined, unsigned int constant_line,
		       struct statements *merged)
{
	const struct path_frame *frame = spot_frame(fork);
	struct statements before;
	size_t count = 1;
	int err = statements_before(from, frame->function, reach, &before);

	if (err || !before.count)
		return err;
	if (is_combined && is_next_test(before.lines[0], frame->position.line))
		add_line(merged, before.lines[0]);
	for (; count < before.count; count++) {
		unsigned int line = before.lines[count], next = before.lines[count - 1];

		if (!is_next_test(next, line) ||
		    variables_declared_at(fork->place, frame->function, line))
			break;
		is_combined |= constant_line > line && constant_line < next;
	}
	for (size_t i = 1; is_combined && i < count; i++)
		add_line(merged, before.lines[i]);
	return 0;
}

/* A range is tested in the place of its first bound. The mark of the second comes after the branch. */
static int add_later(const struct decision *decision, const struct path_frame *frame,
		     struct statements *merged)
{
	struct path_trail trail = decision->fork;
	struct statements after;
	int err;

	trail.step = decision->other_way;
	err = statements_after(&trail, frame->function, &after);
	if (!err && after.count > 1 && is_next_test(after.lines[0], frame->position.line) &&
	    is_next_test(after.lines[1], after.lines[0]))
		add_line(merged, after.lines[0]);
	return err;
}

int merged_tests_find(const struct decision *decision, const struct spot *fork,
		      unsigned int constant_line, struct statements *ret)
{
	enum combination combination = combination_of(decision);
	const struct path_frame *frame = spot_frame(fork);
	struct path_trail twin = decision->fork;
	int err;

	ret->count = 0;
	if (!fork->place || frame->position.file != frame->function->file)
		return 0;
	twin.step = first_twin(decision);
	err = add_earlier(&decision->fork, REACH_BLOCK, fork, combination, constant_line, ret);
	if (!err && twin.step)
		err = add_earlier(&twin, REACH_BRANCH, fork, true, constant_line, ret);
	return err || combination != COMBINES_RANGE ? err : add_later(decision, frame, ret);
}
