// SPDX-License-Identifier: GPL-2.0-only
/* The effects of x86-64 instructions. */
#include "infer/paths/effect.h"

enum {
	AX,
	CX,
	DX,
	BX,
	SP,
	BP,
	SI,
	DI,
	R8,
	R9,
	R10,
	R11,
	NR_X86_REGS = 16
};

const struct abi abi_x86 = {
	.sp = SP,
	.fp = BP,
	.dwarf_sp = 7,
	.dwarf_fp = 6,
	.result = AX,
	.second_result = DX,
	.return_address_size = 8,
	.nr_args = 6,
	.args = { DI, SI, DX, CX, R8, R9 },
	.clobbered = BIT(AX) | BIT(CX) | BIT(DX) | BIT(SI) | BIT(DI) | BIT(R8) | BIT(R9) |
		     BIT(R10) | BIT(R11),
	.syscall_args = { 112, 104, 96, 56, 72, 64 },
};

#ifdef HAVE_CAPSTONE
#include <capstone.h>

/* What runtime_const_shift_right_32() and runtime_const_mask_32() hold until the kernel boots. */
#define PLACEHOLDER_SHIFT 12
#define PLACEHOLDER_MASK 0x12345678

struct x86_reader {
	csh handle;
	cs_insn *insn;

	/* Of the instruction at hand. */
	const struct encoding *encoding;
	struct effect *effect;
};

struct x86_reader *x86_reader_new(void)
{
	struct x86_reader *reader = calloc(1, sizeof(*reader));

	if (reader && !cs_open(CS_ARCH_X86, CS_MODE_64, &reader->handle) &&
	    !cs_option(reader->handle, CS_OPT_DETAIL, CS_OPT_ON))
		reader->insn = cs_malloc(reader->handle);
	if (reader && reader->insn)
		return reader;
	x86_reader_free(reader);
	return NULL;
}

void x86_reader_free(struct x86_reader *reader)
{
	if (!reader)
		return;
	if (reader->insn)
		cs_free(reader->insn, 1);
	if (reader->handle)
		cs_close(&reader->handle);
	free(reader);
}

#define LETTERED(x)                                                                              \
	{                                                                                        \
		X86_REG_R##x##X, X86_REG_E##x##X, X86_REG_##x##X, X86_REG_##x##L, X86_REG_##x##H \
	}
#define NAMED(x)                                                        \
	{                                                               \
		X86_REG_R##x, X86_REG_E##x, X86_REG_##x, X86_REG_##x##L \
	}
#define NUMBERED(n)                                                             \
	{                                                                       \
		X86_REG_R##n, X86_REG_R##n##D, X86_REG_R##n##W, X86_REG_R##n##B \
	}

static const uint16_t register_names[NR_X86_REGS][5] = {
	LETTERED(A),  LETTERED(C),  LETTERED(D),  LETTERED(B),	NAMED(SP),    NAMED(BP),
	NAMED(SI),    NAMED(DI),    NUMBERED(8),  NUMBERED(9),	NUMBERED(10), NUMBERED(11),
	NUMBERED(12), NUMBERED(13), NUMBERED(14), NUMBERED(15),
};

/* Unknown unless @name is part of a general register. */
static struct input whole_register(unsigned int name)
{
	for (unsigned int i = 0; name != X86_REG_INVALID && i < NR_X86_REGS; i++) {
		for (size_t part = 0; part < ARRAY_SIZE(register_names[i]); part++) {
			if (register_names[i][part] == name)
				return in_register(i);
		}
	}
	return IN_UNKNOWN;
}

static bool is_second_byte(unsigned int name)
{
	return name == X86_REG_AH || name == X86_REG_BH || name == X86_REG_CH || name == X86_REG_DH;
}

static struct input add(struct x86_reader *reader, enum op_kind kind, unsigned int size,
			unsigned int to, struct input a, struct input b)
{
	return effect_add(reader->effect, kind, size, to, a, b);
}

static void set_flags(struct x86_reader *reader, enum op_kind kind, unsigned int size,
		      struct input a, struct input b)
{
	add(reader, kind, size, 0, a, b);
}

static void forget_flags(struct x86_reader *reader)
{
	set_flags(reader, OP_SET_FLAGS, 8, IN_UNKNOWN, IN_UNKNOWN);
}

/* A module's relocated fields hold 0. The addresses of vmlinux, which KASLR moves, are known by size. */
static struct input immediate(const struct x86_reader *reader, uint64_t number)
{
	if (reader->encoding->is_relocated && !number)
		return IN_UNKNOWN;
	if (number >> 28 == 0xffffffff8 && number << 36)
		return in_address(number);
	return in_number(number);
}

/* An address is a base, plus an index that is shifted left. */
struct x86_address {
	struct input base, index;
	unsigned int shift;
};

static struct x86_address split_address(struct x86_reader *reader, const x86_op_mem *mem)
{
	const struct encoding *encoding = reader->encoding;
	struct input base = whole_register(mem->base);
	struct x86_address address = { immediate(reader, mem->disp), in_number(0) };

	if (mem->segment == X86_REG_GS || mem->segment == X86_REG_FS)
		return (struct x86_address){};
	if (mem->base == X86_REG_RIP) {
		address.base = in_address(encoding->address + encoding->size + mem->disp);
		return encoding->is_relocated ? (struct x86_address){} : address;
	}
	if (mem->index != X86_REG_INVALID) {
		address.index = whole_register(mem->index);
		address.shift = __builtin_ctz(mem->scale);
	}
	if (mem->base == X86_REG_INVALID)
		return address;
	/* The relocation may be that of an immediate which is stored on the stack. */
	if (mem->base == X86_REG_RSP)
		address.base = in_number(mem->disp);
	if (address.base.kind == INPUT_ADDRESS && mem->index == X86_REG_INVALID)
		address.index = base;
	else
		address.base = add(reader, OP_ADD, 8, REG_TEMP_ADDRESS, base, address.base);
	return address;
}

/* Uses REG_TEMP_B. */
static struct input whole_address(struct x86_reader *reader, const x86_op_mem *mem)
{
	struct x86_address address = split_address(reader, mem);

	if (address.index.kind == INPUT_NUMBER)
		return address.base;
	address.index = add(reader, OP_SHL, 8, REG_TEMP_B, address.index, in_number(address.shift));
	return add(reader, OP_ADD, 8, REG_TEMP_ADDRESS, address.base, address.index);
}

/* The bytes above the operand's size are arbitrary. */
static struct input get(struct x86_reader *reader, const cs_x86_op *operand, unsigned int temp)
{
	struct x86_address address;

	if (operand->type == X86_OP_IMM)
		return immediate(reader, operand->imm);
	if (operand->type == X86_OP_REG && is_second_byte(operand->reg))
		return add(reader, OP_SHR, 8, temp, whole_register(operand->reg), in_number(8));
	if (operand->type == X86_OP_REG)
		return whole_register(operand->reg);
	if (operand->size > 8)
		return IN_UNKNOWN;
	address = split_address(reader, &operand->mem);
	add(reader, OP_LOAD, operand->size, temp, address.base, address.index);
	reader->effect->ops[reader->effect->nr_ops - 1].shift = address.shift;
	return in_register(temp);
}

/* @value must not be in REG_TEMP_B. */
static void put(struct x86_reader *reader, const cs_x86_op *operand, struct input value)
{
	struct input to = operand->type == X86_OP_REG ? whole_register(operand->reg) : IN_UNKNOWN;

	if (operand->type == X86_OP_MEM)
		add(reader, OP_STORE, operand->size, 0, whole_address(reader, &operand->mem),
		    value);
	if (to.kind != INPUT_REGISTER)
		return;
	if (is_second_byte(operand->reg)) {
		add(reader, OP_MOVE, 1, REG_TEMP_A, value, IN_UNKNOWN);
		value = add(reader, OP_SHL, 8, REG_TEMP_A, in_register(REG_TEMP_A), in_number(8));
		add(reader, OP_AND, 8, to.value, to, in_number(~0xff00ULL));
		add(reader, OP_OR, 8, to.value, to, value);
	} else {
		add(reader, operand->size < 4 ? OP_INSERT : OP_MOVE, operand->size, to.value, value,
		    IN_UNKNOWN);
	}
}

static void put_result(struct x86_reader *reader, const cs_x86_op *operand, enum op_kind kind,
		       struct input a, struct input b)
{
	put(reader, operand, add(reader, kind, operand->size, REG_TEMP_A, a, b));
}

/* What put_result() has made: where it went, if a test of that can tell of it later. */
static struct input result_in(const cs_x86_op *operand)
{
	if (operand->type == X86_OP_REG && !is_second_byte(operand->reg))
		return whole_register(operand->reg);
	return operand->type == X86_OP_MEM ? in_register(REG_TEMP_A) : IN_UNKNOWN;
}

static bool are_same(const cs_x86_op *operands)
{
	return operands[0].type == X86_OP_REG && operands[1].type == X86_OP_REG &&
	       operands[0].reg == operands[1].reg;
}

static void arithmetic(struct x86_reader *reader, enum op_kind kind, const cs_x86_op *to,
		       struct input b)
{
	struct input a = get(reader, to, REG_TEMP_A);

	if (kind == OP_SUB)
		set_flags(reader, OP_COMPARE, to->size, a, b);
	put_result(reader, to, kind, a, b);
	if (kind == OP_AND || kind == OP_OR || kind == OP_XOR)
		set_flags(reader, OP_COMPARE, to->size, result_in(to), in_number(0));
	else if (kind != OP_SUB)
		set_flags(reader, OP_RESULT, to->size, result_in(to), IN_UNKNOWN);
}

static void binary(struct x86_reader *reader, enum op_kind kind, const cs_x86_op *operands)
{
	struct input b = get(reader, &operands[1], REG_TEMP_B);

	if (are_same(operands) && (kind == OP_XOR || kind == OP_SUB)) {
		put(reader, operands, in_number(0));
		set_flags(reader, OP_COMPARE, 8, in_number(0), in_number(0));
		return;
	}
	if (kind == OP_AND && b.kind == INPUT_NUMBER && b.value == PLACEHOLDER_MASK)
		b = IN_UNKNOWN;
	arithmetic(reader, kind, operands, b);
}

static void shift(struct x86_reader *reader, enum op_kind kind, const cs_x86 *x86)
{
	const cs_x86_op *to = x86->operands;
	struct input count = x86->op_count > 1 ? get(reader, to + 1, REG_TEMP_B) : in_number(1);
	bool is_fixed = count.kind == INPUT_NUMBER && count.value;

	if (is_fixed && kind == OP_SHR && to->size == 4 && count.value == PLACEHOLDER_SHIFT)
		count = IN_UNKNOWN;
	count = add(reader, OP_AND, 1, REG_TEMP_B, count, in_number(to->size == 8 ? 63 : 31));
	arithmetic(reader, kind, to, count);
	/* A shift by 0 leaves the flags alone. */
	if (!is_fixed)
		forget_flags(reader);
}

static void test_bit(struct x86_reader *reader, const cs_x86_op *operands)
{
	unsigned int size = operands->size;
	struct input a = get(reader, operands, REG_TEMP_A), bit;

	/* In memory, a register's bit number may lead to any word. */
	if (operands[0].type == X86_OP_MEM && operands[1].type == X86_OP_REG)
		a = IN_UNKNOWN;
	bit = add(reader, OP_AND, 1, REG_TEMP_B, get(reader, operands + 1, REG_TEMP_B),
		  in_number(size * 8 - 1));
	set_flags(reader, OP_TEST_BIT, size, a,
		  add(reader, OP_SHL, 8, REG_TEMP_B, in_number(1), bit));
}

/* adc and sbb, with which compilers turn a comparison into a number. */
static void with_carry(struct x86_reader *reader, enum op_kind kind, const cs_x86_op *operands)
{
	struct effect *effect = reader->effect;
	struct input a = in_number(0), b = in_number(0);

	if (kind != OP_SUB || !are_same(operands)) {
		b = get(reader, operands + 1, REG_TEMP_B);
		a = get(reader, operands, REG_TEMP_A);
	}
	effect->condition = COND_LO;
	a = add(reader, kind, operands->size, REG_TEMP_A, a, b);
	for (unsigned int carry = 0; carry < 2; carry++) {
		add(reader, kind, operands->size, REG_TEMP_A, a, in_number(carry));
		effect_guard(effect, effect->nr_ops - 1, carry ? IF_TRUE : IF_FALSE);
	}
	put(reader, operands, a);
	forget_flags(reader);
}

/* Jumps, moves and sets have the condition in the low four bits of their opcode. */
static bool conditional(struct x86_reader *reader, const cs_x86 *x86)
{
	static const uint8_t conditions[16] = {
		COND_VS, COND_VC, COND_LO,	COND_HS,      COND_EQ, COND_NE, COND_LS, COND_HI,
		COND_MI, COND_PL, COND_UNKNOWN, COND_UNKNOWN, COND_LT, COND_GE, COND_LE, COND_GT,
	};
	bool is_long = x86->opcode[0] == 0x0f;
	unsigned int opcode = x86->opcode[is_long], group = opcode >> 4;
	struct effect *effect = reader->effect;
	const cs_x86_op *to = x86->operands;
	bool is_move = is_long && group == 4, is_set = is_long && group == 9;

	if (!is_move && !is_set && group != (is_long ? 8 : 7))
		return false;
	effect->condition = conditions[opcode & 15];
	if (!is_move && !is_set)
		return true;
	for (unsigned int holds = 0; holds < 2; holds++) {
		unsigned int first = effect->nr_ops;

		add(reader, OP_MOVE, to->size, REG_TEMP_A,
		    is_set ? in_number(holds) : get(reader, to + holds, REG_TEMP_A), IN_UNKNOWN);
		effect_guard(effect, first, holds ? IF_TRUE : IF_FALSE);
	}
	put(reader, to, in_register(REG_TEMP_A));
	return true;
}

static void push(struct x86_reader *reader, struct input value)
{
	value = add(reader, OP_MOVE, 8, REG_TEMP_A, value, IN_UNKNOWN);
	add(reader, OP_STORE, 8, 0, add(reader, OP_SUB, 8, SP, in_register(SP), in_number(8)),
	    value);
}

static struct input pop(struct x86_reader *reader)
{
	add(reader, OP_LOAD, 8, REG_TEMP_A, in_register(SP), in_number(0));
	add(reader, OP_ADD, 8, SP, in_register(SP), in_number(8));
	return in_register(REG_TEMP_A);
}

static void forget_registers(struct x86_reader *reader, unsigned int mask)
{
	for (unsigned int i = 0; i < NR_X86_REGS; i++) {
		if (mask & BIT(i))
			add(reader, OP_OTHER, 8, i, in_register(i), IN_UNKNOWN);
	}
}

/* Capstone's lists of what is written have gaps, so any operand counts as written. */
static void other(struct x86_reader *reader, const cs_insn *insn)
{
	const cs_x86 *x86 = &insn->detail->x86;
	unsigned int written = 0;

	for (unsigned int i = 0; i < x86->op_count; i++) {
		const cs_x86_op *operand = &x86->operands[i];

		if (operand->type == X86_OP_MEM)
			add(reader, OP_STORE, 0, 0, whole_address(reader, &operand->mem),
			    IN_UNKNOWN);
		if (operand->type == X86_OP_REG && whole_register(operand->reg).kind)
			written |= BIT(whole_register(operand->reg).value);
	}
	for (unsigned int i = 0; i < insn->detail->regs_write_count; i++) {
		if (whole_register(insn->detail->regs_write[i]).kind)
			written |= BIT(whole_register(insn->detail->regs_write[i]).value);
	}
	if (insn->id == X86_INS_CMPXCHG || insn->id == X86_INS_RDPMC)
		written |= BIT(AX) | (insn->id == X86_INS_RDPMC ? BIT(DX) : 0);
	/* A string instruction. */
	if (x86->opcode[0] >= 0xa4 && x86->opcode[0] <= 0xaf)
		written |= BIT(CX) | BIT(SI) | BIT(DI);
	forget_registers(reader, written);
	forget_flags(reader);
}

/* This is how the compiler clears a variable. */
static void store_string(struct x86_reader *reader, const cs_x86 *x86)
{
	bool repeats = x86->prefix[0] == X86_PREFIX_REP;
	struct input count = add(reader, OP_MUL, 8, REG_TEMP_A,
				 repeats ? in_register(CX) : in_number(1),
				 in_number(x86->operands->size));

	add(reader, OP_FILL, 0, 0, in_register(DI), count);
	add(reader, OP_ADD, 8, DI, in_register(DI), count);
	if (repeats)
		forget_registers(reader, BIT(CX));
}

static bool moves(struct x86_reader *reader, unsigned int id, const cs_x86_op *operands)
{
	const cs_x86_op *to = operands, *from = operands + 1;
	struct input value;

	switch (id) {
	case X86_INS_MOV:
	case X86_INS_MOVABS:
		put(reader, to, get(reader, from, REG_TEMP_A));
		return true;
	case X86_INS_MOVZX:
	case X86_INS_MOVSX:
	case X86_INS_MOVSXD:
		value = get(reader, from, REG_TEMP_A);
		put(reader, to,
		    add(reader, id == X86_INS_MOVZX ? OP_MOVE : OP_EXTEND, from->size, REG_TEMP_A,
			value, IN_UNKNOWN));
		return true;
	case X86_INS_CDQE:
		add(reader, OP_EXTEND, 4, AX, in_register(AX), IN_UNKNOWN);
		return true;
	case X86_INS_LEA:
		put(reader, to, whole_address(reader, &from->mem));
		return true;
	case X86_INS_PUSH:
		push(reader, get(reader, to, REG_TEMP_A));
		return true;
	case X86_INS_PUSHFQ:
		push(reader, IN_UNKNOWN);
		return true;
	case X86_INS_POP:
		put(reader, to, pop(reader));
		return true;
	case X86_INS_POPFQ:
		pop(reader);
		forget_flags(reader);
		return true;
	case X86_INS_LEAVE:
		add(reader, OP_MOVE, 8, SP, in_register(BP), IN_UNKNOWN);
		add(reader, OP_MOVE, 8, BP, pop(reader), IN_UNKNOWN);
		return true;
	default:
		return false;
	}
}

static bool computes(struct x86_reader *reader, unsigned int id, const cs_x86 *x86)
{
	static const uint16_t kinds[][2] = {
		{ X86_INS_ADD, OP_ADD }, { X86_INS_SUB, OP_SUB }, { X86_INS_AND, OP_AND },
		{ X86_INS_OR, OP_OR },	 { X86_INS_XOR, OP_XOR }, { X86_INS_SHL, OP_SHL },
		{ X86_INS_SAL, OP_SHL }, { X86_INS_SHR, OP_SHR }, { X86_INS_SAR, OP_SAR },
	};
	const cs_x86_op *to = x86->operands;
	struct input a;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (kinds[i][0] != id)
			continue;
		if (kinds[i][1] >= OP_SHL)
			shift(reader, kinds[i][1], x86);
		else
			binary(reader, kinds[i][1], to);
		return true;
	}
	switch (id) {
	case X86_INS_INC:
	case X86_INS_DEC:
		arithmetic(reader, OP_ADD, to, in_number(id == X86_INS_INC ? 1 : -1));
		return true;
	case X86_INS_NOT:
		put_result(reader, to, OP_XOR, get(reader, to, REG_TEMP_A), in_number(-1));
		return true;
	case X86_INS_NEG:
		a = get(reader, to, REG_TEMP_A);
		set_flags(reader, OP_COMPARE, to->size, in_number(0), a);
		put_result(reader, to, OP_SUB, in_number(0), a);
		return true;
	case X86_INS_IMUL:
		if (x86->op_count < 2)
			return false;
		a = get(reader, to + x86->op_count - 2, REG_TEMP_A);
		put_result(reader, to, OP_MUL, a, get(reader, to + x86->op_count - 1, REG_TEMP_B));
		forget_flags(reader);
		return true;
	case X86_INS_ADC:
	case X86_INS_SBB:
		with_carry(reader, id == X86_INS_ADC ? OP_ADD : OP_SUB, to);
		return true;
	case X86_INS_CMP:
	case X86_INS_TEST:
		a = get(reader, to, REG_TEMP_A);
		if (id == X86_INS_TEST && are_same(to))
			set_flags(reader, OP_COMPARE, to->size, a, in_number(0));
		else
			set_flags(reader, id == X86_INS_CMP ? OP_COMPARE : OP_TEST, to->size, a,
				  get(reader, to + 1, REG_TEMP_B));
		return true;
	case X86_INS_BT:
		test_bit(reader, to);
		return true;
	default:
		return false;
	}
}

void x86_effect(struct x86_reader *reader, const struct encoding *encoding, struct effect *effect)
{
	const uint8_t *bytes = encoding->bytes;
	uint64_t address = encoding->address;
	const cs_insn *insn = reader->insn;
	size_t size = encoding->size;
	const cs_x86 *x86;

	reader->encoding = encoding;
	reader->effect = effect;
	if (!cs_disasm_iter(reader->handle, &bytes, &size, &address, reader->insn)) {
		forget_registers(reader, ~BIT(SP));
		forget_flags(reader);
		return;
	}
	x86 = &insn->detail->x86;
	switch (insn->id) {
	case X86_INS_JMP:
		if (x86->operands->type != X86_OP_IMM)
			effect->target = get(reader, x86->operands, REG_TEMP_A);
		return;
	case X86_INS_STOSB:
	case X86_INS_STOSD:
	case X86_INS_STOSQ:
		store_string(reader, x86);
		return;
	case X86_INS_CALL:
	case X86_INS_RET:
	case X86_INS_NOP:
	case X86_INS_CLI:
	case X86_INS_STI:
	case X86_INS_CLAC:
	case X86_INS_STAC:
	case X86_INS_LFENCE:
	case X86_INS_PAUSE:
		return;
	default:
		if (!moves(reader, insn->id, x86->operands) && !computes(reader, insn->id, x86) &&
		    !conditional(reader, x86))
			other(reader, insn);
	}
}

#else

/* Without capstone no code is decoded, so none of this is reached. */

struct x86_reader *x86_reader_new(void)
{
	return NULL;
}

void x86_reader_free(struct x86_reader *reader)
{
}

void x86_effect(struct x86_reader *reader, const struct encoding *encoding, struct effect *effect)
{
}

#endif
