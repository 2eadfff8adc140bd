// SPDX-License-Identifier: GPL-2.0-only
/*
 * A path is dropped when its values rule it out, so no operation may lose a number that can occur.
 * Each test makes a random set around a known number, and looks for the true result in what comes out.
 */
#include "infer/paths/execute.h"
#include "infer/paths/recorded.h"
#include "support/tap.h"

#define ROUNDS 100000

static uint64_t seed = 1;

static uint64_t pick(uint64_t count)
{
	return next_random(&seed) % count;
}

/* Mostly at the edges of some size, where ranges wrap around. */
static uint64_t some_number(void)
{
	static const uint64_t edges[] = { 0,	      0x80,	  0x100,      0x8000,  0x10000,
					  1ULL << 31, 1ULL << 32, 1ULL << 63, -4095ULL };

	return pick(4) ? edges[pick(ARRAY_SIZE(edges))] + pick(64) - 32 : next_random(&seed);
}

static struct value around(uint64_t number)
{
	struct value value = value_unknown();

	if (!pick(4))
		return value_number(number);
	for (int i = pick(4); i > 0; i--) {
		unsigned int size = 1 << pick(4);
		uint64_t span = (pick(2) ? pick(100) : some_number()) & size_mask(size);
		uint64_t below = span == UINT64_MAX ? 0 : pick(span + 1);

		if (pick(3))
			value_limit(&value, size, (struct range){ number - below, span });
		else
			value_limit_bits(&value, some_number(), number);
	}
	return value;
}

static int64_t as_signed(uint64_t number, unsigned int size)
{
	return (int64_t)(number << (64 - 8 * size)) >> (64 - 8 * size);
}

static uint64_t compute(enum op_kind kind, unsigned int size, uint64_t a, uint64_t b)
{
	uint64_t mask = size_mask(size);
	unsigned int by = b & 63;
	const uint64_t results[] = {
		[OP_MOVE] = a & mask,
		[OP_EXTEND] = as_signed(a, size),
		[OP_INSERT] = (a & mask) | (b & ~mask),
		[OP_ADD] = (a + b) & mask,
		[OP_SUB] = (a - b) & mask,
		[OP_MUL] = (a * b) & mask,
		[OP_AND] = a & b & mask,
		[OP_OR] = (a | b) & mask,
		[OP_XOR] = (a ^ b) & mask,
		[OP_SHL] = (a << by) & mask,
		[OP_SHR] = (a & mask) >> by,
		[OP_SAR] = (as_signed(a, size) >> by) & mask,
	};

	return results[kind];
}

static void test_operations(void)
{
	int nr_lost = 0, nr_exact = 0;

	for (int i = 0; i < ROUNDS; i++) {
		enum op_kind kind = pick(OP_OTHER);
		unsigned int size = 1 << pick(4);
		uint64_t a = some_number(), b = kind >= OP_SHL ? pick(8ULL * size) : some_number();
		struct value x = around(a), y = around(b),
			     result = value_compute(kind, size, &x, &y);

		nr_lost += !value_may_be(&result, 8, compute(kind, size, a, b));
		nr_exact += value_is_known(&result, 8);
	}
	is_int(nr_lost, 0, "no operation loses its true result");
	ok(nr_exact > ROUNDS / 20, "and many know it exactly: %d", nr_exact);
}

static bool holds_after_compare(enum cpu_condition condition, unsigned int size, uint64_t a,
				uint64_t b)
{
	int64_t x = as_signed(a, size), y = as_signed(b, size), difference = as_signed(a - b, size);
	uint64_t mask = size_mask(size);
	const bool results[] = {
		x == y,
		(a & mask) >= (b & mask),
		difference<0, (x < y) != (difference < 0), (a & mask)>(b & mask),
		x >= y,
		x > y,
	};

	return results[condition / 2] != (condition & 1);
}

static void test_conditions(void)
{
	int nr_lost = 0, nr_decided = 0;

	for (int i = 0; i < ROUNDS; i++) {
		struct machine machine __cleanup(machine_clear) = { .sought = -22 };
		const struct path_step step = { .condition = pick(COND_UNKNOWN) };
		struct execution run = { &machine, .step = &step };
		uint64_t a = some_number(), b = pick(4) ? some_number() : a;
		unsigned int size = 1 << pick(4);
		bool holds = holds_after_compare(step.condition, size, a, b);
		struct path_state state, other;

		state_init(&state);
		state.regs[0] = machine_keep(&machine, around(a), NULL);
		state.regs[1] = machine_keep(&machine, around(b), NULL);
		state.flags = (struct cpu_flags){ &step, state.regs[0], state.regs[1], OP_COMPARE,
						  size };
		state_copy(&other, &state);
		nr_lost += !execute_assume(&run, &state, holds) ||
			   !value_may_be(state.regs[0], 8, a) || !value_may_be(state.regs[1], 8, b);
		nr_decided += !execute_assume(&run, &other, !holds);
	}
	is_int(nr_lost, 0, "no comparison rules out the way that its numbers take");
	ok(nr_decided > ROUNDS / 10, "and many rule out the other: %d", nr_decided);
}

static void test_widening(void)
{
	struct value counter = value_number(0);
	int nr_lost = 0, nr_rounds = 0;

	for (int i = 0; i < ROUNDS; i++) {
		uint64_t a = some_number(), b = some_number();
		struct value x = around(a), y = around(b);

		value_widen(&x, &y);
		nr_lost += !value_may_be(&x, 8, a) || !value_may_be(&x, 8, b) ||
			   !value_covers(&x, &y);
	}
	is_int(nr_lost, 0, "merged values keep the numbers of both");

	for (uint64_t span = 1; span < 1000; span++) {
		struct value next = value_unknown();

		value_limit(&next, 8, (struct range){ 0, span });
		nr_rounds += !value_covers(&counter, &next);
		value_widen(&counter, &next);
	}
	ok(nr_rounds < 10, "a counter settles in a few rounds: %d", nr_rounds);
}

static void test_syscall_arguments(void)
{
	uint64_t args[NR_SYSCALL_ARGS] = { 0x7ffd12345678, 22 }, hash;
	const struct path_call call = { .syscall_args = args };
	int nr_lost = 0;

	hash = recorded_hash_syscall(&call, 1);
	args[0] = 0x55aa00000008;
	args[1] = 23;
	ok(recorded_hash_syscall(&call, 1) == hash, "addresses that are aligned alike look alike");
	args[0]++;
	ok(recorded_hash_syscall(&call, 1) != hash, "and others do not");

	for (int i = 0; i < ROUNDS; i++) {
		struct value value;

		args[0] = some_number() >> pick(20);
		value = recorded_syscall_argument(&call, 0);
		nr_lost += !value_may_be(&value, 8, args[0]);
	}
	is_int(nr_lost, 0, "what is told of an argument is true of it");
}

int main(void)
{
	test_operations();
	test_conditions();
	test_widening();
	test_syscall_arguments();
	return done_testing();
}
