// SPDX-License-Identifier: GPL-2.0-only
/* The meaning of each operation and each condition, for sets of numbers. */
#include "infer/paths/execute.h"

#include <string.h>

#include "util/text/prefix.h"

/* What runtime_const_ptr() holds until the kernel boots. */
#define PLACEHOLDER_POINTER 0x0123456789abcdefULL
#define MAX_SWITCH_CASES 1024

static const struct value *keep_unknown(struct execution *run)
{
	return machine_keep(run->machine, value_unknown(), &run->step->vague);
}

static const struct maker *own_maker(struct execution *run, enum maker_kind kind)
{
	struct machine *machine = run->machine;
	uint64_t owner = map_key(run->activation), step = map_key(run->step) + kind;
	struct maker *maker = map_get(&machine->constants, owner, step);

	if (maker)
		return maker;
	maker = arena_alloc(&machine->arena, sizeof(*maker));
	if (!maker || map_put(&machine->constants, owner, step, maker)) {
		machine->is_out_of_memory = true;
		return NULL;
	}
	*maker = (struct maker){ kind, run->step, run->activation };
	return maker;
}

/* Keeps a value that the step has made, and not only copied. */
static const struct value *keep_made(struct execution *run, struct value value)
{
	if (value_is(&value, 8, PLACEHOLDER_POINTER))
		return keep_unknown(run);
	value.maker = NULL;
	if (value.is_constant && value_is(&value, 4, run->machine->sought))
		return machine_keep(run->machine, value, own_maker(run, MAKER_CONSTANT));
	return machine_keep(run->machine, value, &run->step->vague);
}

static struct value immediate(struct input input)
{
	struct value value;

	if (input.kind == INPUT_ADDRESS)
		return value_pointer(BASE_IMAGE, input.value);
	if (input.kind != INPUT_NUMBER)
		return value_unknown();
	value = value_number(input.value);
	value.is_constant = true;
	return value;
}

/* A register of which nothing is known gets a value, so that a test of it is remembered. */
static const struct value *get(struct execution *run, struct path_state *state, struct input input)
{
	if (input.kind != INPUT_REGISTER)
		return keep_made(run, immediate(input));
	if (!state->regs[input.value])
		state->regs[input.value] = keep_unknown(run);
	return state->regs[input.value];
}

static struct value peek(const struct path_state *state, struct input input)
{
	if (input.kind == INPUT_REGISTER && state->regs[input.value])
		return *state->regs[input.value];
	return immediate(input);
}

/* Keeps @result, which has the low @size bytes of @from. */
static const struct value *keep_copied(struct execution *run, const struct value *from,
				       unsigned int size, struct value result)
{
	if (size < 4)
		return keep_made(run, result);
	result.maker = from->maker;
	return machine_keep(run->machine, result, NULL);
}

static const struct value *move(struct execution *run, struct path_state *state,
				const struct op *op)
{
	struct value old = peek(state, in_register(op->to)), result;
	const struct value *from;

	if (op->size == 8 && op->a.kind == INPUT_REGISTER && !state->regs[op->a.value] &&
	    op->to >= REG_TEMP_A)
		return NULL;
	from = get(run, state, op->a);
	if (op->size == 8)
		return from;
	result = value_compute(op->kind, op->size, from, &old);
	return keep_copied(run, from, op->size, result);
}

/* Each entry of a switch's table is a choice. NULL if this is no such table. */
static const struct value *load_case(struct execution *run, struct path_state *state,
				     const struct op *op, uint64_t table)
{
	const struct section *section = image_section_at(run->object->image, table);
	const struct value *index = get(run, state, op->b);
	struct range range = value_range(index, 8);
	uint64_t address = table + ((range.low + run->choice) << op->shift), entry = 0;
	const uint8_t *bytes = image_bytes(run->object->image, address, op->size);

	if (!section || !starts_with(section->name, ".rodata") || range.span >= MAX_SWITCH_CASES ||
	    !bytes)
		return NULL;
	run->nr_choices = range.span + 1;
	if (op->size == 8)
		return keep_made(run, value_pointer(BASE_IMAGE,
						    object_pointer_at(run->object, address)));
	for (unsigned int i = 0; i < op->size; i++)
		entry |= (uint64_t)bytes[i] << 8 * i;
	return keep_made(run, value_number(entry));
}

static const struct value *load_slot(struct execution *run, struct path_state *state,
				     int32_t address, unsigned int size)
{
	const struct stack_slot *slot = state_slot(state, address);
	const struct value *value;

	if (!slot || slot->size < size)
		return NULL;
	for (unsigned int i = 0; i < NR_SYSCALL_ARGS; i++)
		run->machine->syscall_args_read |= (address == run->machine->syscall_args_at[i])
						   << i;
	if (state_is_shared(state, address) && !run->trusts_shared_slots) {
		run->nr_choices = 2;
		if (run->choice) {
			state_store(state, address, size, NULL);
			return NULL;
		}
	}
	value = slot->value;
	if (size == 8)
		return value;
	return keep_copied(run, value, size, value_compute(OP_MOVE, size, value, value));
}

static const struct value *load(struct execution *run, struct path_state *state,
				const struct op *op)
{
	struct value base = peek(state, op->a), index = peek(state, op->b), unknown;
	const struct value *value = NULL;

	if (base.base == BASE_STACK && value_is_known(&index, 8)) {
		value = load_slot(run, state, base.bits + (index.bits << op->shift), op->size);
	} else if (base.base == BASE_IMAGE && op->b.kind == INPUT_REGISTER &&
		   run->step->loads_switch_table) {
		value = load_case(run, state, op, base.bits);
	} else {
		state_share(state, &base);
		state_share(state, &index);
	}
	if (value)
		return value;
	unknown = value_unknown();
	return keep_made(run, value_compute(OP_MOVE, op->size, &unknown, &unknown));
}

static void store(struct execution *run, struct path_state *state, const struct op *op)
{
	struct value address = peek(state, op->a), stored = peek(state, op->b);

	if (address.base != BASE_STACK || !op->size) {
		state_share(state, &address);
		state_share(state, &stored);
	} else if (op->b.kind == INPUT_REGISTER) {
		state_store(state, address.bits, op->size, state->regs[op->b.value]);
	} else {
		state_store(state, address.bits, op->size,
			    op->b.kind == INPUT_UNKNOWN ? NULL : get(run, state, op->b));
	}
}

static void fill(struct path_state *state, const struct op *op)
{
	struct value address = peek(state, op->a), count = peek(state, op->b);

	if (address.base == BASE_STACK && value_is_known(&count, 8) && count.bits < FRAME_SIZE / 2)
		state_store(state, address.bits, count.bits, NULL);
	else
		state_share(state, &address);
}

/* Whether it is 0 or 1, or else 0 or -1. */
static bool is_truth(const struct value *value, unsigned int size)
{
	struct range range = value_range(value, size);

	return range.span <= 1 && ((range.low + 1) & size_mask(size)) + range.span <= 2;
}

/* As in "return capable(CAP_SYS_ADMIN) ? 0 : -EPERM", which needs only a subtraction. */
static bool makes_choice(const struct op *op, const struct value *a, const struct value *b)
{
	if (op->kind == OP_SAR)
		return value_is(b, 1, 8 * op->size - 1);
	if (op->kind == OP_OTHER || a->is_constant == b->is_constant)
		return false;
	return is_truth(a->is_constant ? b : a, op->size);
}

static const struct value *compute(struct execution *run, struct path_state *state,
				   const struct op *op)
{
	struct value a = peek(state, op->a), b = peek(state, op->b);
	struct value result = value_compute(op->kind, op->size, &a, &b);

	if (result.base != BASE_STACK) {
		state_share(state, &a);
		state_share(state, &b);
	}
	if (!result.is_constant && op->size >= 4 && run->machine->sought &&
	    makes_choice(op, &a, &b) && value_may_be(&result, 4, run->machine->sought)) {
		result.maker = NULL;
		return machine_keep(run->machine, result, own_maker(run, MAKER_CHOICE));
	}
	return keep_made(run, result);
}

static struct cpu_flags flags_from(struct execution *run, struct path_state *state,
				   const struct op *op)
{
	const struct value *a;

	if (op->a.kind == INPUT_UNKNOWN && op->kind >= OP_RESULT)
		return (struct cpu_flags){};
	a = get(run, state, op->a);
	return (struct cpu_flags){ run->step, a, op->kind >= OP_RESULT ? a : get(run, state, op->b),
				   op->kind, op->size };
}

void execute_step(struct execution *run, struct path_state *state, bool holds)
{
	for (unsigned int i = 0; i < run->step->nr_ops; i++) {
		const struct op *op = &run->step->ops[i];

		if (op->guard != ALWAYS && op->guard != (holds ? IF_TRUE : IF_FALSE))
			continue;
		if (op->kind <= OP_INSERT)
			state->regs[op->to] = move(run, state, op);
		else if (op->kind <= OP_OTHER)
			state->regs[op->to] = compute(run, state, op);
		else if (op->kind == OP_LOAD)
			state->regs[op->to] = load(run, state, op);
		else if (op->kind == OP_STORE)
			store(run, state, op);
		else if (op->kind == OP_FILL)
			fill(state, op);
		else
			state->flags = flags_from(run, state, op);
	}
}

struct cpu_flags execute_test(struct execution *run, struct path_state *state)
{
	const struct path_step *step = run->step;

	if (step->nr_ops && step->ops->guard == TO_DECIDE)
		return flags_from(run, state, step->ops);
	return step->condition < COND_UNKNOWN ? state->flags : (struct cpu_flags){};
}

/* Narrows the two to where @low is at most @high minus @gap. @first is the lowest number there is. */
static bool limit_order(struct value *low, struct value *high, unsigned int size, uint64_t first,
			unsigned int gap)
{
	struct range lows = value_range(low, size), highs = value_range(high, size);
	uint64_t mask = size_mask(size), least = (lows.low - first) & mask;
	uint64_t most = (highs.low - first) & mask;

	if (lows.span > mask - least)
		least = 0;
	most = highs.span > mask - most ? mask : most + highs.span;
	if (most < gap || least > most - gap)
		return false;
	return value_limit(low, size, (struct range){ first, most - gap }) &&
	       value_limit(high, size, (struct range){ first + least + gap, mask - least - gap });
}

static bool limit_equal(struct value *value, const struct value *other, unsigned int size)
{
	return value_limit(value, size, value_range(other, size)) &&
	       value_limit_bits(value, other->known & size_mask(size), other->bits);
}

static bool limit_unequal(struct value *value, const struct value *other, unsigned int size)
{
	struct range range = value_range(value, size);
	uint64_t mask = size_mask(size), number = other->bits & mask;

	if (!value_is_known(other, size))
		return true;
	if (range.span && range.span < mask && number == ((range.low + range.span) & mask))
		return value_limit(value, size, (struct range){ range.low, range.span - 1 });
	return value_limit(value, size, (struct range){ number + 1, mask - 1 });
}

static bool limit_comparison(struct value *a, struct value *b, unsigned int size,
			     enum cpu_condition condition)
{
	uint64_t lowest = 1ULL << (8 * size - 1);
	struct value difference;

	switch (condition) {
	case COND_EQ:
		return limit_equal(a, b, size) && limit_equal(b, a, size);
	case COND_NE:
		return limit_unequal(a, b, size) && limit_unequal(b, a, size);
	case COND_LO:
	case COND_LS:
		return limit_order(a, b, size, 0, condition == COND_LO);
	case COND_HI:
	case COND_HS:
		return limit_order(b, a, size, 0, condition == COND_HI);
	case COND_LT:
	case COND_LE:
		return limit_order(a, b, size, lowest, condition == COND_LT);
	case COND_GT:
	case COND_GE:
		return limit_order(b, a, size, lowest, condition == COND_GT);
	case COND_MI:
	case COND_PL:
		difference = value_compute(OP_SUB, size, a, b);
		return value_limit(value_is(b, size, 0) ? a : &difference, size,
				   (struct range){ condition == COND_MI ? lowest : 0, lowest - 1 });
	default:
		return true;
	}
}

/* After a test of bits, the two architectures differ in the carry, which is therefore not used. */
static bool limit_bits(struct value *a, const struct value *b, unsigned int size,
		       enum cpu_condition condition)
{
	struct value both = value_compute(OP_AND, size, a, b), zero = value_number(0);
	uint64_t mask = b->bits & size_mask(size), open = mask & ~a->known;

	if (condition >= COND_HS && condition <= COND_LS && condition != COND_MI &&
	    condition != COND_PL)
		return true;
	if (!limit_comparison(&both, &zero, size, condition))
		return false;
	if (!value_is_known(b, size))
		return true;
	if (condition == COND_EQ)
		return value_limit_bits(a, mask, 0);
	if (condition == COND_NE && !(a->known & a->bits & mask) && !(open & (open - 1)))
		return value_limit_bits(a, open, open);
	return true;
}

static bool holds_for(unsigned int nzcv, enum cpu_condition condition)
{
	bool n = nzcv & 8, z = nzcv & 4, c = nzcv & 2, v = nzcv & 1;
	const bool results[] = { z, c, n, v, c && !z, n == v, n == v && !z };

	return results[condition / 2] != (condition & 1);
}

static bool limit(const struct cpu_flags *flags, struct value *a, struct value *b,
		  enum cpu_condition condition)
{
	struct value zero = value_number(0);

	switch (flags->kind) {
	case OP_COMPARE:
		return limit_comparison(a, b, flags->size, condition);
	case OP_TEST:
		return limit_bits(a, b, flags->size, condition);
	case OP_TEST_BIT:
		if (condition != COND_LO && condition != COND_HS)
			return true;
		return limit_bits(a, b, flags->size, condition == COND_LO ? COND_NE : COND_EQ);
	case OP_RESULT:
		if (condition > COND_NE && condition != COND_MI && condition != COND_PL)
			return true;
		return limit_comparison(a, &zero, flags->size, condition);
	default:
		return holds_for(a->bits, condition);
	}
}

/* A range cannot have a hole, so a value that is found unequal to what is sought loses its maker. */
static void rule_out(struct execution *run, struct path_state *state, const struct value *value)
{
	for (unsigned int i = 0; i < NR_REGS; i++) {
		const struct value *other = state->regs[i];
		struct value changed;

		if (!other || !other->maker || other->copy != value->copy ||
		    min(other->copy_size, value->copy_size) < 4)
			continue;
		changed = *other;
		changed.maker = NULL;
		state->regs[i] = machine_keep(run->machine, changed, NULL);
	}
}

bool execute_assume(struct execution *run, struct path_state *state, bool holds)
{
	enum cpu_condition condition = run->step->condition ^ !holds;
	struct cpu_flags flags = execute_test(run, state);
	struct value a, b;

	if (!flags.step)
		return true;
	a = *flags.a;
	b = *flags.b;
	if (!limit(&flags, &a, &b, condition) || !state_narrow(run->machine, state, flags.a, a))
		return false;
	if (flags.kind != OP_COMPARE)
		return true;
	if (condition == COND_NE && a.copy && flags.size == 4 &&
	    value_is(&b, 4, run->machine->sought))
		rule_out(run, state, &a);
	return state_narrow(run->machine, state, flags.b, b);
}
