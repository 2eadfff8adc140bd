// SPDX-License-Identifier: GPL-2.0-only
/* Follows the steps of one function, and forks at its branches. */
#include "infer/paths/explore.h"

#include "infer/paths/calls.h"
#include "infer/paths/execute.h"

/* An error path that is longer than this is not all clean-up. */
#define MAX_CLEAN_UP_WORK 10000

static struct execution execution_of(const struct walker *walker, const struct path_step *step)
{
	return (struct execution){
		.machine = &walker->search->machine,
		.activation = walker->activation,
		.object = walker->activation->routine->code->object,
		.step = step,
		.trusts_shared_slots = !walker->activation->script,
		.nr_choices = 1,
	};
}

/* Without the trace, no one will ask what decided. */
static struct path_edge fork_at(struct walker *walker, const struct path_step *step, bool is_guess)
{
	if (!walker->activation->script)
		return (struct path_edge){};
	return (struct path_edge){ .fork = step,
				   .before = state_keep(&walker->search->machine, &walker->state),
				   .is_guess = is_guess };
}

static void jump(struct walker *walker, const struct path_step *step)
{
	struct activation *activation = walker->activation;
	const struct abi *abi = activation->steps->abi;
	const struct value *target = NULL, *sp = walker->state.regs[abi->sp];
	struct path_step *next = NULL;

	if (step->jump_target.kind == INPUT_REGISTER)
		target = walker->state.regs[step->jump_target.value];
	if (target && target->base == BASE_IMAGE &&
	    !search_check(walker->search, steps_find_case(activation->steps, target->bits, &next)))
		return;
	if (next)
		walker_arrive_by(walker, next, fork_at(walker, step, true));
	else if (is_stack_pointer(sp) &&
		 sp->bits + abi->return_address_size == (uint64_t)frame_origin(activation->frame))
		walker_arrive(walker, step->other);
	else
		activation->gap = GAP_NOT_UNDERSTOOD;
}

static void walk(struct walker *walker, const struct path_step *step, bool at_node);

/* @way is NULL for a step without a condition. */
static void execute_choices(const struct walker *walker, const struct path_step *step,
			    const struct path_edge *way)
{
	struct execution run = execution_of(walker, step);

	for (; run.choice < run.nr_choices; run.choice++) {
		struct walker chosen;

		walker_copy(&chosen, walker);
		execute_step(&run, &chosen.state, way && way->holds);
		if (way)
			walker_arrive_by(&chosen,
					 way->holds && step->kind == STEP_BRANCH ? step->other :
										   step->next,
					 *way);
		else if (step->kind == STEP_COMPUTED_JUMP)
			jump(&chosen, step);
		else
			walk(&chosen, step->next, false);
	}
}

static void decide(struct walker *walker, const struct path_step *step)
{
	struct execution run = execution_of(walker, step);
	struct cpu_flags test = execute_test(&run, &walker->state);
	struct path_edge way = {};
	struct walker ways[2];
	bool can[2];

	for (int holds = 0; holds < 2; holds++) {
		walker_copy(&ways[holds], walker);
		can[holds] = execute_assume(&run, &ways[holds].state, holds);
	}
	if ((can[0] && can[1]) || !test.step || !test.a->is_constant || !test.b->is_constant)
		way = fork_at(walker, step, can[0] && can[1]);
	for (int holds = 0; holds < 2; holds++) {
		way.holds = holds;
		ways[holds].cost += way.is_guess ? COST_GUESS : 0;
		if (can[holds])
			execute_choices(&ways[holds], step, &way);
	}
}

static void take_both(struct walker *walker, const struct path_step *step)
{
	struct path_edge way = {};
	struct walker other;

	if (step->kind == STEP_KEY)
		way = fork_at(walker, step, true);
	walker_copy(&other, walker);
	walker_arrive_by(walker, step->next, way);
	way.holds = true;
	walker_arrive_by(&other, step->other, way);
}

/* An exception that leaves no trace at all is possible only where calls are missing. */
static bool may_have_trapped(const struct walker *walker)
{
	const struct script *script = walker->activation->script;

	return script && (script->is_lenient || walker->cue->follows_exception ||
			  walker->cue->kind == CUE_FAULT);
}

/* The register that held 0 before the access of @step and is tested right after it, or -1. */
static int error_register(const struct path_state *state, const struct path_step *step)
{
	const struct op *op = step->other && step->other->nr_ops ? step->other->ops : NULL;
	const struct value *value;

	if (!op || op->kind != OP_COMPARE || op->a.kind != INPUT_REGISTER)
		return -1;
	value = state->regs[op->a.value];
	return value && value->is_constant && value_is(value, 4, 0) ? (int)op->a.value : -1;
}

/* The handler of a fault may write -EFAULT, or 0, to a register that its table names. */
static void take_fault(const struct walker *walker, const struct path_step *step)
{
	struct machine *machine = &walker->search->machine;
	int error = error_register(&walker->state, step);
	const struct maker *maker = machine->sought == -EFAULT ? &step->vague : NULL;
	struct walker faulted;
	struct path_edge way;

	walker_copy(&faulted, walker);
	way = fork_at(&faulted, step, walker->cue->kind != CUE_FAULT);
	way.holds = true;
	if (walker->cue->kind == CUE_FAULT)
		faulted.cue++;
	else
		faulted.cost += COST_RARE;
	for (unsigned int i = 0; i < REG_TEMP_A; i++) {
		const struct value **reg = &faulted.state.regs[i];

		if (!is_stack_pointer(*reg) && !is_specific(*reg))
			*reg = machine_keep(machine, value_unknown(), error < 0 ? maker : NULL);
	}
	if (error >= 0)
		faulted.state.regs[error] = machine_keep(machine, value_number(-EFAULT), maker);
	walker_arrive_by(&faulted, step->other, way);
}

static void leave_by(struct walker *walker, const struct path_step *step)
{
	switch (step->kind) {
	case STEP_UNKNOWN:
		walker->activation->gap = GAP_NOT_UNDERSTOOD;
		break;
	case STEP_KEY:
	case STEP_ALTERNATIVE:
		take_both(walker, step);
		break;
	case STEP_CALL:
		calls_take(walker, step);
		break;
	case STEP_RETURN:
		if (!walker->activation->script) {
			const struct value *value = state_get(&walker->state,
							      walker->activation->watched);

			walker->activation->has_avoided |=
				!value || !value_is(value, 4, walker->search->machine.sought);
		}
		break;
	default:
		if (step->condition != COND_NONE)
			decide(walker, step);
		else
			execute_choices(walker, step, NULL);
	}
}

static bool goes_straight_on(const struct walker *walker, const struct path_step *step)
{
	return step->kind == STEP_PLAIN && step->condition == COND_NONE &&
	       !step->loads_switch_table &&
	       !(step->loads && state_has_shared_result(&walker->state));
}

/* Where the DWARF counts from a register, the variables are placed once that points at the stack. */
static void place_variables(struct walker *walker)
{
	const struct steps *steps = walker->activation->steps;
	const struct value *base = walker->state.regs[steps->variables_base.value];
	unsigned int frame = walker->activation->frame;

	if (steps->variables_base.kind && is_stack_pointer(base))
		walker->state.variables_at[frame] = base->bits + steps->variables_at -
						    frame_origin(frame);
}

static void walk(struct walker *walker, const struct path_step *step, bool at_node)
{
	for (; step; step = step->next, at_node = false) {
		struct execution run = execution_of(walker, step);

		if (step->is_junction && !at_node) {
			walker_arrive(walker, step);
			return;
		}
		walker->search->work++;
		place_variables(walker);
		if (step->kind == STEP_FIXUP) {
			if (may_have_trapped(walker))
				take_fault(walker, step);
		} else if (step->kind == STEP_WARNING) {
			/* On x86, a warning that was given before calls nothing that is traced. */
			if (!may_have_trapped(walker))
				walker->cost += COST_RARE;
		} else if (goes_straight_on(walker, step)) {
			execute_step(&run, &walker->state, false);
		} else {
			leave_by(walker, step);
			return;
		}
	}
}

static void run_pending(struct path_search *search, struct activation *activation, uint64_t limit)
{
	struct walker walker;

	walker.search = search;
	walker.activation = activation;
	while (activation->pending && !activation->has_avoided && search_check(search, 0)) {
		struct path_node *node = activation->pending;

		if (search->work > limit) {
			activation->gap = GAP_TOO_LARGE;
			return;
		}
		activation->pending = node->next_pending;
		node->is_pending = false;
		walker.from = node;
		walker.cue = node->cue;
		walker.cost = node->cost;
		state_copy(&walker.state, node->state);
		walk(&walker, node->step, true);
	}
}

void explore(struct path_search *search, struct activation *activation,
	     const struct path_state *entry, uint64_t limit)
{
	struct walker walker = { search, activation, .cue = activation->first_cue };

	activation->entry = state_keep(&search->machine, entry);
	if (!search_check(search,
			  steps_get(search->store, activation->routine, &activation->steps)))
		return;
	state_copy(&walker.state, entry);
	walker_arrive(&walker, activation->steps->entry);
	run_pending(search, activation, limit);
}

/* What holds only for the input of this call must not keep the other way from succeeding. */
static void keep_constants(struct machine *machine, struct path_state *state)
{
	for (unsigned int i = 0; i < NR_REGS; i++) {
		if (state->regs[i] && !state->regs[i]->is_constant)
			state->regs[i] = NULL;
	}
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (!state->slots[i].value->is_constant)
			state->slots[i--] = state->slots[--state->nr_slots];
	}
	if (!state->flags.step)
		return;
	if (!state->flags.a->is_constant)
		state->flags.a = machine_keep(machine, value_unknown(), NULL);
	if (!state->flags.b->is_constant)
		state->flags.b = machine_keep(machine, value_unknown(), NULL);
}

enum other_way explore_other_way(struct path_search *search, const struct activation *activation,
				 const struct path_edge *edge, int32_t location)
{
	struct activation *trial = search_alloc(search, sizeof(*trial));
	struct walker walker = { search, trial };
	struct execution run;

	if (!trial || edge->fork->kind == STEP_COMPUTED_JUMP)
		return WAY_AVOIDS;
	trial->routine = activation->routine;
	trial->steps = activation->steps;
	trial->frame = activation->frame;
	trial->watched = location;
	state_copy(&walker.state, edge->before);
	keep_constants(&search->machine, &walker.state);
	run = execution_of(&walker, edge->fork);
	if (edge->fork->condition != COND_NONE &&
	    !execute_assume(&run, &walker.state, !edge->holds))
		return WAY_SAME;

	if (edge->fork->condition != COND_NONE)
		execute_choices(&walker, edge->fork, &(struct path_edge){ .holds = !edge->holds });
	else
		walker_arrive(&walker, edge->holds ? edge->fork->next : edge->fork->other);
	run_pending(search, trial, search->work + MAX_CLEAN_UP_WORK);
	if (!trial->has_avoided && !trial->gap)
		return WAY_SAME;
	return edge->fork->is_in_loop ? WAY_LOOPS : WAY_AVOIDS;
}
