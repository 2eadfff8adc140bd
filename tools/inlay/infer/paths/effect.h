/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What an instruction does to registers, flags and memory, in a few operations that serve both
 * architectures. decoder.h says what it does to the flow of control.
 */
#ifndef INLAY_INFER_PATHS_EFFECT_H
#define INLAY_INFER_PATHS_EFFECT_H

#include <stdbool.h>
#include <stdint.h>

#include "util/compiler.h"

/* The machine's general registers have the numbers that encode them. These come after. */
enum {
	REG_TEMP_A = 32,
	REG_TEMP_B,
	REG_TEMP_ADDRESS,
	NR_REGS,
};

#define NR_SYSCALL_ARGS 6

/* The calling convention. */
struct abi {
	uint8_t sp, fp, result, second_result;
	uint8_t dwarf_sp, dwarf_fp; /* the numbers that DWARF has for them */
	uint8_t return_address_size; /* that a call puts on the stack */
	uint8_t nr_args, args[8];
	uint32_t clobbered; /* a bit for each register that a call may change */
	uint8_t syscall_args[NR_SYSCALL_ARGS]; /* their offsets in struct pt_regs */
};

extern const struct abi abi_x86, abi_arm64;

enum input_kind {
	INPUT_UNKNOWN,
	INPUT_REGISTER,
	INPUT_NUMBER,
	INPUT_ADDRESS, /* in the image, and so not the number that it is at run time */
};

struct input {
	uint64_t value;
	uint8_t kind; /* enum input_kind */
};

/* Each works on the low @size bytes. Except for OP_EXTEND and OP_INSERT, it clears the others. */
enum op_kind {
	OP_MOVE,
	OP_EXTEND, /* with the sign, to 8 bytes */
	OP_INSERT, /* leaves the other bytes alone */
	OP_ADD,
	OP_SUB,
	OP_MUL,
	OP_AND,
	OP_OR,
	OP_XOR,
	OP_SHL,
	OP_SHR,
	OP_SAR,
	OP_OTHER, /* something unknown that is made of a and b */
	OP_LOAD, /* from a + (b << shift) */
	OP_STORE, /* b at a; with a size of 0, any number of bytes */
	OP_FILL, /* writes b bytes at a, none of which are part of a pointer */

	/* These set the flags only. */
	OP_COMPARE, /* as a - b */
	OP_TEST, /* as a & b */
	OP_TEST_BIT, /* the carry tells if a & b is not 0 */
	OP_RESULT, /* zero and sign are those of a */
	OP_SET_FLAGS, /* a has N, Z, C and V, or is unknown */
};

/* In arm64's order, so that the lowest bit negates. After a - b, COND_LO means a < b. */
enum cpu_condition {
	COND_EQ,
	COND_NE,
	COND_HS,
	COND_LO,
	COND_MI,
	COND_PL,
	COND_VS,
	COND_VC,
	COND_HI,
	COND_LS,
	COND_GE,
	COND_LT,
	COND_GT,
	COND_LE,
	COND_UNKNOWN,
	COND_NONE = 16,
};

enum op_guard {
	ALWAYS,
	IF_TRUE,
	IF_FALSE,
	TO_DECIDE, /* a test that the condition looks at in place of the flags, which stay */
};

struct op {
	struct input a, b;
	uint8_t kind; /* enum op_kind */
	uint8_t guard; /* enum op_guard */
	uint8_t size, to, shift;
};

#define MAX_OPS 20

struct effect {
	struct input target; /* of a jump through a register or a table, after the operations */
	uint8_t condition; /* enum cpu_condition, judged before the operations */
	uint8_t nr_ops;
	struct op ops[MAX_OPS];
};

static inline struct input in_register(unsigned int number)
{
	return (struct input){ number, INPUT_REGISTER };
}

static inline struct input in_number(uint64_t number)
{
	return (struct input){ number, INPUT_NUMBER };
}

static inline struct input in_address(uint64_t address)
{
	return (struct input){ address, INPUT_ADDRESS };
}

/* The bit of its register, if it is one. */
static inline uint64_t input_mask(struct input input)
{
	return input.kind == INPUT_REGISTER ? 1ULL << input.value : 0;
}

#define IN_UNKNOWN ((struct input){})

/* Returns the register @to, as an input for the next operation. */
static inline struct input effect_add(struct effect *effect, enum op_kind kind, unsigned int size,
				      unsigned int to, struct input a, struct input b)
{
	effect->ops[effect->nr_ops++] = (struct op){ a, b, kind, ALWAYS, size, to };
	return in_register(to);
}

/* Puts the operations from number @first on under @guard. */
static inline void effect_guard(struct effect *effect, unsigned int first, enum op_guard guard)
{
	while (first < effect->nr_ops)
		effect->ops[first++].guard = guard;
}

/* An instruction, and what the loader does to it. */
struct encoding {
	const uint8_t *bytes;
	uint64_t address;
	unsigned int size;
	bool is_relocated;
};

struct x86_reader;

/* NULL if out of memory, or without capstone. */
struct x86_reader *x86_reader_new(void);
void x86_reader_free(struct x86_reader *reader);

/* Both add to an effect that has no operations and no condition. What they do not know is lost. */
void x86_effect(struct x86_reader *reader, const struct encoding *encoding, struct effect *effect);
void arm64_effect(const struct encoding *encoding, struct effect *effect);

#endif
