// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the stack's slots, and compares and merges the states of paths that meet. */
#include "infer/paths/state.h"

#include <string.h>

#define NOT_SHARED INT16_MAX
#define MAX_VALUES (NR_REGS + 2 + MAX_SLOTS)

/* Stands in for a value that could not be kept. */
static const struct maker unknown_maker;
static const struct value anything = {
	.ranges = { { 0, UINT8_MAX }, { 0, UINT16_MAX }, { 0, UINT32_MAX }, { 0, UINT64_MAX } },
	.maker = &unknown_maker,
};

const struct value *machine_keep(struct machine *machine, struct value value,
				 const struct maker *maker)
{
	const struct value *kept;

	if (value.base || !value_may_be(&value, 4, machine->sought))
		value.maker = NULL;
	else if (!value.maker)
		value.maker = maker;
	if (!value.copy && !value.base && !value_is_known(&value, 8)) {
		value.copy = ++machine->last_copy;
		value.copy_size = 8;
	}
	kept = arena_copy(&machine->arena, &value, sizeof(value));
	machine->is_out_of_memory |= !kept;
	return kept ?: &anything;
}

const struct value *machine_keep_apart(struct machine *machine, struct value value,
				       const struct maker *maker)
{
	value.copy = 0;
	return machine_keep(machine, value, maker);
}

void machine_clear(struct machine *machine)
{
	map_clear(&machine->constants);
	arena_clear(&machine->arena);
}

static size_t size_of(const struct path_state *state)
{
	return offsetof(struct path_state, slots) + state->nr_slots * sizeof(*state->slots);
}

void state_init(struct path_state *state)
{
	memset(state, 0, offsetof(struct path_state, slots));
	for (unsigned int i = 0; i < MAX_FRAMES; i++)
		state->shared_from[i] = NOT_SHARED;
}

void state_copy(struct path_state *to, const struct path_state *from)
{
	memcpy(to, from, size_of(from));
}

struct path_state *state_keep(struct machine *machine, const struct path_state *state)
{
	struct path_state *kept = arena_copy(&machine->arena, state, size_of(state));

	machine->is_out_of_memory |= !kept;
	return kept;
}

const struct stack_slot *state_slot(const struct path_state *state, int32_t address)
{
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (state->slots[i].address == address)
			return &state->slots[i];
	}
	return NULL;
}

const struct value *state_get(const struct path_state *state, int32_t location)
{
	const struct stack_slot *slot;

	if (location < NR_REGS)
		return state->regs[location];
	slot = state_slot(state, location);
	return slot ? slot->value : NULL;
}

bool state_is_shared(const struct path_state *state, int32_t address)
{
	unsigned int frame = frame_of(address);

	return frame >= MAX_FRAMES || address - frame_origin(frame) >= state->shared_from[frame];
}

/* What is sought stays in a shared slot, as the likeliest thing to be found there. */
static void drop_shared_slots(struct path_state *state)
{
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		const struct value *value = state->slots[i].value;

		if (is_specific(value) || !state_is_shared(state, state->slots[i].address))
			continue;
		state->slots[i--] = state->slots[--state->nr_slots];
		if (is_stack_pointer(value)) {
			state_share(state, value);
			i = -1;
		}
	}
}

/* A pointer to a member gives away the whole variable, and nothing tells where that starts. */
void state_share(struct path_state *state, const struct value *value)
{
	unsigned int frame = is_stack_pointer(value) ? frame_of(value->bits) : MAX_FRAMES;
	int32_t from;

	if (frame >= MAX_FRAMES)
		return;
	from = min((int32_t)value->bits - frame_origin(frame), state->variables_at[frame]);
	if (from < state->shared_from[frame]) {
		state->shared_from[frame] = from;
		drop_shared_slots(state);
	}
}

bool state_has_shared_result(const struct path_state *state)
{
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (state_is_shared(state, state->slots[i].address))
			return true;
	}
	return false;
}

bool state_holds_in_memory(const struct path_state *state, const struct maker *maker)
{
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (state->slots[i].value->maker == maker &&
		    state_is_shared(state, state->slots[i].address))
			return true;
	}
	return false;
}

static void make_room(struct path_state *state)
{
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (!is_specific(state->slots[i].value) &&
		    !is_stack_pointer(state->slots[i].value)) {
			state->slots[i] = state->slots[--state->nr_slots];
			return;
		}
	}
}

void state_store(struct path_state *state, int32_t address, unsigned int size,
		 const struct value *value)
{
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		const struct stack_slot *slot = &state->slots[i];

		if (slot->address < address + (int32_t)size && address < slot->address + slot->size)
			state->slots[i--] = state->slots[--state->nr_slots];
	}
	if (state->nr_slots == MAX_SLOTS && (is_specific(value) || is_stack_pointer(value)))
		make_room(state);
	if (value && size <= 8 && state->nr_slots < MAX_SLOTS &&
	    (!state_is_shared(state, address) || (is_specific(value) && size >= 4)))
		state->slots[state->nr_slots++] = (struct stack_slot){ value, address, size };
	else
		state_share(state, value);
}

/* The registers, the operands of the flags, and the slots, by one index. */
static const struct value **value_at(const struct path_state *state, unsigned int index)
{
	struct path_state *writable = (struct path_state *)state;

	if (index < NR_REGS)
		return &writable->regs[index];
	if (index < NR_REGS + 2)
		return index == NR_REGS ? &writable->flags.a : &writable->flags.b;
	return &writable->slots[index - NR_REGS - 2].value;
}

static unsigned int nr_values(const struct path_state *state)
{
	return NR_REGS + 2 + state->nr_slots;
}

static bool has_same_flags(const struct path_state *a, const struct path_state *b)
{
	return a->flags.step && b->flags.step && a->flags.kind == b->flags.kind &&
	       a->flags.size == b->flags.size;
}

/* What @other has where @state has its value number @index. */
static const struct value *counterpart(const struct path_state *state, unsigned int index,
				       const struct path_state *other)
{
	const struct stack_slot *slot, *found;

	if (index < NR_REGS + 2)
		return index < NR_REGS || has_same_flags(state, other) ? *value_at(other, index) :
									 NULL;
	slot = &state->slots[index - NR_REGS - 2];
	found = state_slot(other, slot->address);
	return found && found->size == slot->size ? found->value : NULL;
}

static bool learn_from(struct value *copy, const struct value *new)
{
	unsigned int shared = min(copy->copy_size, new->copy_size);

	for (unsigned int size = 1; size <= shared; size *= 2) {
		if (!value_limit(copy, size, value_range(new, size)))
			return false;
	}
	return value_limit_bits(copy, new->known &size_mask(shared), new->bits);
}

bool state_narrow(struct machine *machine, struct path_state *state, const struct value *old,
		  struct value new)
{
	const struct value *kept;

	if (value_covers(&new, old))
		return true;
	kept = machine_keep(machine, new, NULL);
	for (unsigned int i = 0; i < nr_values(state); i++) {
		const struct value **value = value_at(state, i);
		struct value copy;

		if (*value == old) {
			*value = kept;
		} else if (*value && old->copy && (*value)->copy == old->copy) {
			copy = **value;
			if (!learn_from(&copy, &new))
				return false;
			*value = machine_keep(machine, copy, NULL);
		}
	}
	return true;
}

void state_keep_live(struct path_state *state, uint64_t live)
{
	for (unsigned int i = 0; i < NR_REGS; i++) {
		if (!(live >> i & 1))
			state->regs[i] = NULL;
	}
	if (!(live & LIVE_FLAGS))
		state->flags = (struct cpu_flags){};
}

static bool has_makers_of(const struct path_state *state, const struct path_state *other)
{
	for (unsigned int i = 0; i < nr_values(other); i++) {
		const struct value *value = *value_at(other, i), *own;

		if (!is_specific(value) || (i >= NR_REGS && i < NR_REGS + 2))
			continue;
		own = counterpart(other, i, state);
		if (!own || own->maker != value->maker)
			return false;
	}
	return true;
}

bool state_has_same_makers(const struct path_state *a, const struct path_state *b)
{
	return has_makers_of(a, b) && has_makers_of(b, a);
}

/* Which values of one state are copies of each other, and what stands for them in another. */
struct copy_pairs {
	unsigned int count;
	struct copy_pair {
		uint32_t own, other, merged;
	} items[MAX_VALUES];
};

static bool keeps_copies(struct copy_pairs *pairs, const struct value *value,
			 const struct value *other)
{
	if (!value->copy || value_is_known(value, value->copy_size))
		return true;
	for (unsigned int i = 0; i < pairs->count; i++) {
		if (pairs->items[i].own == value->copy)
			return other->copy && pairs->items[i].other == other->copy &&
			       other->copy_size >= value->copy_size;
	}
	pairs->items[pairs->count++] = (struct copy_pair){
		value->copy, other->copy_size >= value->copy_size ? other->copy : 0
	};
	return true;
}

static bool covers(const struct value *value, const struct value *other)
{
	if (value == other)
		return true;
	return value_covers(value, other) && (value->maker || !other->maker) &&
	       (other->is_constant || !value->is_constant) &&
	       (!value->returned_by || value->returned_by == other->returned_by);
}

/* Whether @other has a stack pointer that @state has lost sight of without sharing the frame. */
static bool misses_pointer(const struct path_state *state, const struct path_state *other)
{
	for (unsigned int i = 0; i < nr_values(other); i++) {
		const struct value *value = *value_at(other, i);

		if (is_stack_pointer(value) && !state_is_shared(state, value->bits) &&
		    !is_stack_pointer(counterpart(other, i, state)))
			return true;
	}
	return false;
}

bool state_covers(const struct path_state *state, const struct path_state *other)
{
	struct copy_pairs pairs;

	pairs.count = 0;
	for (unsigned int i = 0; i < nr_values(state); i++) {
		const struct value *value = *value_at(state, i), *theirs;

		if (!value)
			continue;
		theirs = counterpart(state, i, other) ?: &anything;
		if (!covers(value, theirs) || !keeps_copies(&pairs, value, theirs))
			return false;
	}
	for (unsigned int i = 0; i < MAX_FRAMES; i++) {
		if (state->shared_from[i] > other->shared_from[i])
			return false;
	}
	return !misses_pointer(state, other);
}

static uint32_t merged_copy(struct machine *machine, struct copy_pairs *pairs, uint32_t own,
			    uint32_t other)
{
	if (!own || !other)
		return 0;
	for (unsigned int i = 0; i < pairs->count; i++) {
		if (pairs->items[i].own == own && pairs->items[i].other == other)
			return pairs->items[i].merged;
	}
	pairs->items[pairs->count++] = (struct copy_pair){ own, other, ++machine->last_copy };
	return machine->last_copy;
}

static const struct value *merge(struct machine *machine, struct copy_pairs *pairs,
				 const struct value *value, const struct value *other)
{
	struct value merged = *value;

	value_widen(&merged, other);
	merged.is_constant &= other->is_constant;
	merged.maker = value->maker ?: other->maker;
	if (value->returned_by != other->returned_by)
		merged.returned_by = NULL;
	merged.copy = value->copy == other->copy ?
			      value->copy :
			      merged_copy(machine, pairs, value->copy, other->copy);
	merged.copy_size = min(value->copy_size, other->copy_size);
	return machine_keep(machine, merged, NULL);
}

void state_widen(struct machine *machine, struct path_state *state, const struct path_state *other)
{
	const struct value *lost[2 * MAX_VALUES];
	unsigned int nr_lost = 0, nr_slots = 0;
	struct copy_pairs pairs;

	for (unsigned int i = 0; i < nr_values(other); i++) {
		const struct value *theirs = *value_at(other, i),
				   *own = counterpart(other, i, state);

		if (is_stack_pointer(theirs) && !(own && value_covers(theirs, own)))
			lost[nr_lost++] = theirs;
	}
	pairs.count = 0;
	for (unsigned int i = 0; i < nr_values(state); i++) {
		const struct value **own = value_at(state, i),
				   *theirs = counterpart(state, i, other);

		if (is_stack_pointer(*own) && !(theirs && value_covers(*own, theirs)))
			lost[nr_lost++] = *own;
		if (*own != theirs)
			*own = *own && theirs ? merge(machine, &pairs, *own, theirs) : NULL;
	}
	if (!state->flags.a || !state->flags.b)
		state->flags = (struct cpu_flags){};
	for (unsigned int i = 0; i < state->nr_slots; i++) {
		if (state->slots[i].value)
			state->slots[nr_slots++] = state->slots[i];
	}
	state->nr_slots = nr_slots;

	for (unsigned int i = 0; i < MAX_FRAMES; i++)
		state->shared_from[i] = min(state->shared_from[i], other->shared_from[i]);
	drop_shared_slots(state);
	while (nr_lost)
		state_share(state, lost[--nr_lost]);
}
