// SPDX-License-Identifier: GPL-2.0-only
/* Moves values across a call by the calling convention, and holds them against the recorded ones. */
#include "infer/paths/passing.h"

#include <string.h>

#include "infer/paths/recorded.h"

/* Nothing tells how many arguments lie on the stack. This is room for eight. */
#define STACK_ARGS_SIZE 64
/* Where, from its frame's origin, a system call is given its struct pt_regs. */
#define SYSCALL_REGS_AT 0x1000

static const struct abi *abi_of(const struct walker *walker)
{
	return walker->activation->steps->abi;
}

bool passing_check_arguments(struct walker *caller, const struct cue *cue)
{
	for (unsigned int i = 0; i < cue->call->nr_args; i++) {
		const struct value *old = caller->state.regs[abi_of(caller)->args[i]];
		struct range range;
		unsigned int size = recorded_argument(cue, i, &range);
		struct value new;

		if (!old || old->base || !size)
			continue;
		new = *old;
		if (!recorded_limit(&new, size, range) ||
		    !state_narrow(&caller->search->machine, &caller->state, old, new))
			return false;
	}
	return true;
}

/* How far @slot lies into the arguments that the call at @step may have on the stack, or -1. */
static int32_t argument_offset(const struct walker *caller, const struct path_step *step,
			       const struct stack_slot *slot)
{
	const struct abi *abi = abi_of(caller);
	const struct value *sp = caller->state.regs[abi->sp];
	uint64_t offset;

	if (!is_stack_pointer(sp))
		return -1;
	offset = slot->address - sp->bits - (step->is_tail ? abi->return_address_size : 0);
	return offset < STACK_ARGS_SIZE ? (int32_t)offset : -1;
}

/* The registers that the callee of @cue may read. A variadic function's are not all named. */
static uint32_t passed_registers(const struct walker *caller, const struct cue *cue)
{
	const struct abi *abi = abi_of(caller);
	uint32_t mask = 0;

	for (unsigned int i = 0; i < abi->nr_args; i++)
		mask |= BIT(abi->args[i]);
	return cue ? mask : abi->clobbered;
}

bool passing_gives_stack(const struct walker *caller, const struct path_step *step,
			 const struct cue *cue)
{
	const struct path_state *state = &caller->state;
	uint32_t passed = passed_registers(caller, cue);

	for (unsigned int i = 0; i < REG_TEMP_A; i++) {
		if (passed & BIT(i) && is_stack_pointer(state->regs[i]))
			return true;
	}
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (is_stack_pointer(state->slots[i].value) &&
		    argument_offset(caller, step, &state->slots[i]) >= 0)
			return true;
	}
	return false;
}

/* What is a constant to the caller is input to the callee. */
static const struct value *as_input(struct machine *machine, const struct value *value)
{
	struct value input;

	if (!value || value->base || !value->is_constant)
		return value;
	input = *value;
	input.is_constant = false;
	return machine_keep(machine, input, NULL);
}

static void pass_from(const struct walker *caller, const struct path_step *step, uint32_t passed,
		      struct path_state *entry)
{
	struct machine *machine = &caller->search->machine;
	const struct path_state *state = &caller->state;
	int32_t origin = frame_origin(caller->activation->frame + 1);
	bool gives_stack = passing_gives_stack(caller, step, NULL);

	for (unsigned int i = 0; i < REG_TEMP_A; i++) {
		if (passed & BIT(i))
			entry->regs[i] = as_input(machine, state->regs[i]);
	}
	if (gives_stack) {
		memcpy(entry->variables_at, state->variables_at, sizeof(entry->variables_at));
		memcpy(entry->shared_from, state->shared_from, sizeof(entry->shared_from));
		entry->nr_slots = state->nr_slots;
	}
	for (unsigned int i = 0; i < entry->nr_slots; i++) {
		entry->slots[i] = state->slots[i];
		entry->slots[i].value = as_input(machine, state->slots[i].value);
	}
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		const struct stack_slot *slot = &state->slots[i];
		int32_t offset = argument_offset(caller, step, slot);

		if (offset >= 0)
			state_store(entry, origin + offset, slot->size,
				    as_input(machine, slot->value));
	}
}

static void pass_recorded(struct path_search *search, const struct activation *callee,
			  const struct abi *abi, struct path_state *entry)
{
	static const struct maker passed_in = { MAKER_VAGUE };
	const struct path_call *call = callee->script->call;
	int32_t regs = frame_origin(callee->frame) + SYSCALL_REGS_AT;
	struct machine *machine = &search->machine;
	struct cue cue = { .call = call };

	if (!search_check(search, cue_find_signature(search->symbols, &cue)))
		return;
	/* With a caller, passing_check_arguments() has done this for the values that it has. */
	for (unsigned int i = 0; i < call->nr_args; i++) {
		struct value value = value_unknown();
		struct range range;
		unsigned int size = recorded_argument(&cue, i, &range);

		if (size && !entry->regs[abi->args[i]] && recorded_limit(&value, size, range))
			entry->regs[abi->args[i]] = machine_keep(machine, value, &passed_in);
	}
	if (!call->syscall_args || is_stack_pointer(entry->regs[abi->args[0]]))
		return;
	entry->regs[abi->args[0]] = machine_keep(machine, value_pointer(BASE_STACK, regs), NULL);
	for (unsigned int i = 0; i < NR_SYSCALL_ARGS; i++) {
		machine->syscall_args_at[i] = regs + abi->syscall_args[i];
		state_store(entry, machine->syscall_args_at[i], 8,
			    machine_keep(machine, recorded_syscall_argument(call, i), &passed_in));
	}
}

bool passing_enter(struct path_search *search, const struct walker *caller,
		   const struct path_step *step, const struct activation *callee,
		   struct path_state *entry)
{
	struct machine *machine = &search->machine;
	struct steps *steps;
	int32_t sp;

	if (!search_check(search, steps_get(search->store, callee->routine, &steps)))
		return false;
	state_init(entry);
	if (caller)
		pass_from(caller, step, steps->entry->live & steps->abi->clobbered, entry);
	sp = frame_origin(callee->frame) - steps->abi->return_address_size;
	entry->regs[steps->abi->sp] = machine_keep(machine, value_pointer(BASE_STACK, sp), NULL);
	entry->variables_at[callee->frame] = steps->variables_base.kind ?
						     INT16_MIN :
						     max(steps->variables_at, INT16_MIN);
	if (!callee->untraced_depth)
		pass_recorded(search, callee, steps->abi, entry);
	return search_check(search, 0);
}

static const struct maker *call_maker(struct walker *caller, const struct path_step *step,
				      struct activation *callee, const struct path_node *exit,
				      int32_t location)
{
	struct maker *maker;

	for (maker = callee->makers; maker; maker = maker->next) {
		if (maker->step == step && maker->owner == caller->activation &&
		    maker->exit == exit && maker->location == location)
			return maker;
	}
	maker = search_alloc(caller->search, sizeof(*maker));
	if (!maker)
		return NULL;
	*maker = (struct maker){ .kind = MAKER_CALL,
				 .step = step,
				 .owner = caller->activation,
				 .callee = callee,
				 .next = callee->makers,
				 .exit = exit,
				 .location = location };
	callee->makers = maker;
	return maker;
}

/* What @callee has left in @location, as its caller sees it. */
static struct value take_over(struct walker *caller, const struct path_step *step,
			      struct activation *callee, const struct path_node *exit,
			      int32_t location)
{
	const struct value *left = state_get(exit->state, location);
	bool is_result = location == abi_of(caller)->result;
	struct value value;

	if (!left || (is_stack_pointer(left) && frame_of(left->bits) >= callee->frame)) {
		value = value_unknown();
		value.maker = &step->vague;
	} else {
		value = *left;
	}
	value.copy = 0;
	value.is_constant = value.base;
	if (value.maker &&
	    (value.maker->kind == MAKER_VAGUE ? is_result : value.maker->owner == callee))
		value.maker = call_maker(caller, step, callee, exit, location);
	return value;
}

/* The caller's own value, if the callee has it still in @location as it got it. */
static bool is_unchanged(const struct activation *callee, const struct path_node *exit,
			 int32_t location)
{
	const struct value *value = state_get(exit->state, location);

	return value && value == state_get(callee->entry, location);
}

static void take_over_stack(struct walker *caller, const struct path_step *step,
			    struct activation *callee, const struct path_node *exit)
{
	struct machine *machine = &caller->search->machine;
	struct path_state *state = &caller->state;
	struct stack_slot slots[MAX_SLOTS];
	unsigned int count = 0;

	for (unsigned int i = 0; i < exit->state->nr_slots; i++) {
		struct stack_slot slot = exit->state->slots[i];
		const struct stack_slot *own = state_slot(state, slot.address);

		if (frame_of(slot.address) >= callee->frame)
			continue;
		if (own && own->size == slot.size && is_unchanged(callee, exit, slot.address))
			slot.value = own->value;
		else
			slot.value = machine_keep(
				machine, take_over(caller, step, callee, exit, slot.address), NULL);
		slots[count++] = slot;
	}
	memcpy(state->slots, slots, count * sizeof(*slots));
	state->nr_slots = count;
	memcpy(state->shared_from, exit->state->shared_from,
	       callee->frame * sizeof(*state->shared_from));
}

/* False if @result cannot be what was recorded. */
static bool limit_result(const struct machine *machine, struct value *result, const struct cue *cue)
{
	struct range range;
	unsigned int size = recorded_result(cue, &range);

	result->returned_by = cue->call;
	if (cue->signature->result.kind == VALUE_BOOL &&
	    !value_limit(result, 1, (struct range){ 0, 1 }))
		return false;
	if (!size)
		return true;
	if (size >= 4 && !range.span && (int32_t)range.low == machine->sought && !result->maker &&
	    !result->base)
		return false;
	if (!cue_result_has_type(cue) && !result->base) {
		const struct maker *maker = result->maker;

		*result = value_unknown();
		result->maker = maker;
		result->returned_by = cue->call;
	}
	return recorded_limit(result, size, range) || !cue_result_has_type(cue);
}

bool passing_return(struct walker *caller, const struct path_step *step, struct activation *callee,
		    const struct path_node *exit, const struct cue *cue)
{
	struct machine *machine = &caller->search->machine;
	const struct abi *abi = abi_of(caller);
	struct value result = take_over(caller, step, callee, exit, abi->result);
	const struct value **regs = caller->state.regs;

	if (cue && !limit_result(machine, &result, cue))
		return false;
	if (passing_gives_stack(caller, step, NULL))
		take_over_stack(caller, step, callee, exit);
	for (unsigned int i = 0; i < REG_TEMP_A; i++) {
		if (!(abi->clobbered & BIT(i)) || (!cue && is_unchanged(callee, exit, i)))
			continue;
		if (i == abi->result)
			regs[i] = machine_keep(machine, result, NULL);
		else if (cue || !exit->state->regs[i])
			regs[i] = NULL;
		else
			regs[i] = machine_keep(machine, take_over(caller, step, callee, exit, i),
					       NULL);
	}
	caller->state.flags = (struct cpu_flags){};
	return true;
}

static uint32_t changed_by(const struct abi *abi, const struct path_step *step)
{
	if (step->callee_kind == CALLEE_PARAVIRT)
		return BIT(abi->result) | BIT(abi->second_result);
	return abi->clobbered;
}

static void forget_registers(struct path_state *state, uint32_t mask)
{
	state_keep_live(state, ~(mask | LIVE_FLAGS));
}

void passing_skip(struct walker *caller, const struct path_step *step, struct activation *plan,
		  const struct cue *cue)
{
	struct machine *machine = &caller->search->machine;
	uint32_t passed = passed_registers(caller, cue);
	const struct abi *abi = abi_of(caller);
	struct path_state *state = &caller->state;
	const struct value *on_stack[MAX_SLOTS];
	struct value result = value_unknown();
	unsigned int count = 0;

	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (argument_offset(caller, step, &state->slots[i]) >= 0)
			on_stack[count++] = state->slots[i].value;
	}
	while (count)
		state_share(state, on_stack[--count]);
	for (unsigned int i = 0; i < REG_TEMP_A; i++) {
		if (passed & BIT(i))
			state_share(state, state->regs[i]);
	}
	forget_registers(state, changed_by(abi, step));

	result.maker = &step->vague;
	if (cue)
		limit_result(machine, &result, cue);
	if (plan && value_may_be(&result, 4, machine->sought))
		result.maker = call_maker(caller, step, plan, NULL, abi->result);
	state->regs[abi->result] = machine_keep(machine, result, NULL);
}

void passing_guess(struct walker *caller, const struct path_step *step)
{
	const struct abi *abi = abi_of(caller);
	bool may_spare = step->callee && !step->callee->has_hook;

	forget_registers(&caller->state, may_spare ? BIT(abi->result) : changed_by(abi, step));
}
