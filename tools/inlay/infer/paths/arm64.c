// SPDX-License-Identifier: GPL-2.0-only
/*
 * The effects of arm64 instructions, read from their bits: the encoding is regular, and capstone 4
 * lacks much of what a kernel uses. The groups are those of the Arm manual's "A64 instruction set
 * encoding".
 */
#include "infer/paths/effect.h"

#define SP 31
#define DISCARD REG_TEMP_B

const struct abi abi_arm64 = {
	.sp = SP,
	.fp = 29,
	.dwarf_sp = SP,
	.dwarf_fp = 29,
	.result = 0,
	.second_result = 1,
	.nr_args = 8,
	.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.clobbered = (BIT(19) - 1) | BIT(30),
	.syscall_args = { 0, 8, 16, 24, 32, 40 },
};

static unsigned int field(uint32_t word, unsigned int low, unsigned int width)
{
	return word >> low & (BIT(width) - 1);
}

static int64_t signed_field(uint32_t word, unsigned int low, unsigned int width)
{
	return (int32_t)(word << (32 - low - width)) >> (32 - width);
}

static unsigned int data_size(uint32_t word)
{
	return word >> 31 ? 8 : 4;
}

/* In most fields, register 31 reads as zero and ignores what is written. */
static struct input source(uint32_t word, unsigned int low)
{
	return field(word, low, 5) == 31 ? in_number(0) : in_register(field(word, low, 5));
}

static unsigned int destination(uint32_t word, unsigned int low)
{
	return field(word, low, 5) == 31 ? DISCARD : field(word, low, 5);
}

static void forget(struct effect *effect, unsigned int reg)
{
	effect_add(effect, OP_OTHER, 8, reg, in_register(reg), IN_UNKNOWN);
}

static void forget_flags(struct effect *effect)
{
	effect_add(effect, OP_SET_FLAGS, 8, 0, IN_UNKNOWN, IN_UNKNOWN);
}

static uint64_t ones(unsigned int count)
{
	return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

/* The manual's DecodeBitMasks(): a run of ones, rotated and repeated. */
static struct input bitmask(uint32_t word)
{
	unsigned int code = field(word, 22, 1) << 6 | (~field(word, 10, 6) & 63), width, rotation;
	uint64_t mask;

	if (code < 2)
		return IN_UNKNOWN;
	width = BIT(31 - __builtin_clz(code));
	rotation = field(word, 16, 6) & (width - 1);
	mask = ones((field(word, 10, 6) & (width - 1)) + 1);
	if (rotation)
		mask = (mask >> rotation | mask << (width - rotation)) & ones(width);
	for (; width < 64; width *= 2)
		mask |= mask << width;
	return in_number(mask);
}

/* The flags of a + b are those of a - -b, unless b is 0 or the lowest number. */
static void compare_sum(struct effect *effect, unsigned int size, struct input a, struct input b)
{
	if (b.kind == INPUT_NUMBER && b.value)
		effect_add(effect, OP_COMPARE, size, 0, a, in_number(-b.value));
	else
		effect_add(effect, OP_RESULT, size, 0,
			   effect_add(effect, OP_ADD, size, REG_TEMP_ADDRESS, a, b), IN_UNKNOWN);
}

static void add_or_subtract(struct effect *effect, uint32_t word, unsigned int to, struct input a,
			    struct input b)
{
	bool subtracts = field(word, 30, 1), sets_flags = field(word, 29, 1);
	unsigned int size = data_size(word);

	if (sets_flags && subtracts)
		effect_add(effect, OP_COMPARE, size, 0, a, b);
	else if (sets_flags)
		compare_sum(effect, size, a, b);
	effect_add(effect, subtracts ? OP_SUB : OP_ADD, size,
		   sets_flags ? destination(word, 0) : to, a, b);
}

static void logical(struct effect *effect, uint32_t word, unsigned int to, struct input b)
{
	static const uint8_t kinds[] = { OP_AND, OP_OR, OP_XOR, OP_AND };
	unsigned int operation = field(word, 29, 2), size = data_size(word);
	struct input a = source(word, 5);

	if (operation == 3) {
		effect_add(effect, OP_TEST, size, 0, a, b);
		to = destination(word, 0);
	}
	if (operation == 1 && a.kind == INPUT_NUMBER)
		effect_add(effect, OP_MOVE, size, to, b, IN_UNKNOWN);
	else
		effect_add(effect, kinds[operation], size, to, a, b);
}

static void move_wide(struct effect *effect, uint32_t word)
{
	unsigned int shift = 16 * field(word, 21, 2), size = data_size(word);
	uint64_t number = (uint64_t)field(word, 5, 16) << shift;
	unsigned int to = destination(word, 0);

	if (field(word, 29, 2) != 3) {
		effect_add(effect, OP_MOVE, size, to,
			   in_number(field(word, 30, 1) ? number : ~number), IN_UNKNOWN);
		return;
	}
	effect_add(effect, OP_AND, size, to, in_register(to), in_number(~(0xffffULL << shift)));
	effect_add(effect, OP_OR, size, to, in_register(to), in_number(number));
}

/* Shifts, extensions and the moves of bit fields: the field goes to the top, and then to its place. */
static void bitfield(struct effect *effect, uint32_t word)
{
	unsigned int size = data_size(word), bits = size * 8, to = destination(word, 0);
	unsigned int rotation = field(word, 16, 6), top = field(word, 10, 6);
	unsigned int operation = field(word, 29, 2), up = bits - 1 - top;
	unsigned int low = top >= rotation ? 0 : bits - rotation;
	unsigned int down = top >= rotation ? up + rotation : up - low;
	struct input value = source(word, 5);

	if (operation == 0 && size == 8 && !rotation && top == 31) {
		effect_add(effect, OP_EXTEND, 4, to, value, IN_UNKNOWN);
		return;
	}
	if (operation == 2 && !rotation && (top == 7 || top == 15 || top == 31)) {
		effect_add(effect, OP_MOVE, (top + 1) / 8, to, value, IN_UNKNOWN);
		return;
	}
	value = effect_add(effect, OP_SHL, size, REG_TEMP_A, value, in_number(up));
	value = effect_add(effect, operation ? OP_SHR : OP_SAR, size,
			   operation == 1 ? REG_TEMP_A : to, value, in_number(down));
	if (operation != 1)
		return;
	effect_add(effect, OP_AND, size, to, in_register(to),
		   in_number(~(ones(bits - down) & ~ones(low))));
	effect_add(effect, OP_OR, size, to, in_register(to), value);
}

static void with_immediate(struct effect *effect, uint32_t word, uint64_t address)
{
	uint64_t offset = signed_field(word, 5, 19) * 4 + field(word, 29, 2);

	switch (field(word, 23, 3)) {
	case 0:
	case 1:
		address = word >> 31 ? (address & ~0xfffULL) + (offset << 12) : address + offset;
		effect_add(effect, OP_MOVE, 8, destination(word, 0), in_address(address),
			   IN_UNKNOWN);
		break;
	case 2:
		add_or_subtract(effect, word, field(word, 0, 5), in_register(field(word, 5, 5)),
				in_number(field(word, 10, 12) << 12 * field(word, 22, 1)));
		break;
	case 4:
		logical(effect, word, field(word, 0, 5), bitmask(word));
		break;
	case 5:
		move_wide(effect, word);
		break;
	case 6:
		bitfield(effect, word);
		break;
	default:
		forget(effect, destination(word, 0));
	}
}

static const uint8_t shifts[] = { OP_SHL, OP_SHR, OP_SAR, OP_OTHER };

static struct input shifted_register(struct effect *effect, uint32_t word)
{
	if (!field(word, 10, 6))
		return source(word, 16);
	return effect_add(effect, shifts[field(word, 22, 2)], data_size(word), REG_TEMP_A,
			  source(word, 16), in_number(field(word, 10, 6)));
}

static struct input extended_register(struct effect *effect, uint32_t word)
{
	return effect_add(effect, field(word, 15, 1) ? OP_EXTEND : OP_MOVE, BIT(field(word, 13, 2)),
			  REG_TEMP_A, source(word, 16), IN_UNKNOWN);
}

static void set_condition(struct effect *effect, unsigned int condition)
{
	effect->condition = condition < COND_UNKNOWN ? condition : COND_UNKNOWN;
}

static void conditional_compare(struct effect *effect, uint32_t word)
{
	struct input b = field(word, 11, 1) ? in_number(field(word, 16, 5)) : source(word, 16);

	set_condition(effect, field(word, 12, 4));
	if (field(word, 30, 1))
		effect_add(effect, OP_COMPARE, data_size(word), 0, source(word, 5), b);
	else
		compare_sum(effect, data_size(word), source(word, 5), b);
	effect_guard(effect, 0, IF_TRUE);
	effect_add(effect, OP_SET_FLAGS, 8, 0, in_number(field(word, 0, 4)), IN_UNKNOWN);
	effect_guard(effect, effect->nr_ops - 1, IF_FALSE);
}

static void conditional_select(struct effect *effect, uint32_t word)
{
	unsigned int size = data_size(word), to = destination(word, 0);
	struct input other = source(word, 16);

	set_condition(effect, field(word, 12, 4));
	if (field(word, 30, 1))
		other = effect_add(effect, OP_XOR, size, REG_TEMP_A, other, in_number(-1));
	if (field(word, 10, 1))
		other = effect_add(effect, OP_ADD, size, REG_TEMP_A, other, in_number(1));
	effect_add(effect, OP_MOVE, size, to, other, IN_UNKNOWN);
	effect_guard(effect, 0, IF_FALSE);
	effect_add(effect, OP_MOVE, size, to, source(word, 5), IN_UNKNOWN);
	effect_guard(effect, effect->nr_ops - 1, IF_TRUE);
}

static void with_registers(struct effect *effect, uint32_t word)
{
	unsigned int size = data_size(word), to = destination(word, 0);
	struct input b;

	if ((word & 0x1f000000) == 0x0a000000) {
		b = shifted_register(effect, word);
		if (field(word, 21, 1))
			b = effect_add(effect, OP_XOR, size, REG_TEMP_A, b, in_number(-1));
		logical(effect, word, to, b);
	} else if ((word & 0x1f200000) == 0x0b000000) {
		add_or_subtract(effect, word, to, source(word, 5), shifted_register(effect, word));
	} else if ((word & 0x1f200000) == 0x0b200000) {
		b = effect_add(effect, OP_SHL, 8, REG_TEMP_A, extended_register(effect, word),
			       in_number(field(word, 10, 3)));
		add_or_subtract(effect, word, field(word, 0, 5), in_register(field(word, 5, 5)), b);
	} else if ((word & 0x3fe00410) == 0x3a400000) {
		conditional_compare(effect, word);
	} else if ((word & 0x3fe00800) == 0x1a800000) {
		conditional_select(effect, word);
	} else if ((word & 0x7fe0f000) == 0x1ac02000) { /* a shift by a register */
		b = effect_add(effect, OP_AND, 1, REG_TEMP_A, source(word, 16),
			       in_number(size * 8 - 1));
		effect_add(effect, shifts[field(word, 10, 2)], size, to, source(word, 5), b);
	} else if ((word & 0x7fe00000) == 0x1b000000) { /* madd, msub */
		b = effect_add(effect, OP_MUL, size, REG_TEMP_A, source(word, 5), source(word, 16));
		effect_add(effect, field(word, 15, 1) ? OP_SUB : OP_ADD, size, to, source(word, 10),
			   b);
	} else {
		effect_add(effect, OP_OTHER, 8, to, source(word, 5), source(word, 10));
		if (field(word, 29, 1))
			forget_flags(effect);
	}
}

static struct input offset_from_base(struct effect *effect, uint32_t word, int64_t offset)
{
	return effect_add(effect, OP_ADD, 8, REG_TEMP_ADDRESS, in_register(field(word, 5, 5)),
			  in_number(offset));
}

static void write_back(struct effect *effect, uint32_t word, int64_t offset)
{
	unsigned int base = field(word, 5, 5);

	effect_add(effect, OP_ADD, 8, base, in_register(base), in_number(offset));
}

static void pair(struct effect *effect, uint32_t word)
{
	unsigned int size = word >> 31 ? 8 : 4, mode = field(word, 23, 2);
	int64_t offset = signed_field(word, 15, 7) * size;
	struct input address = offset_from_base(effect, word, mode == 1 ? 0 : offset);

	for (unsigned int low = 0; low <= 10; low += 10) {
		unsigned int to = destination(word, low);

		if (field(word, 22, 1))
			effect_add(effect, OP_LOAD, size, to, address, in_number(0));
		else
			effect_add(effect, OP_STORE, size, 0, address, source(word, low));
		if (field(word, 22, 1) && field(word, 30, 1))
			effect_add(effect, OP_EXTEND, 4, to, in_register(to), IN_UNKNOWN);
		effect_add(effect, OP_ADD, 8, REG_TEMP_ADDRESS, address, in_number(size));
	}
	if (mode & 1)
		write_back(effect, word, offset);
}

static void transfer(struct effect *effect, uint32_t word, struct input base, struct input index,
		     unsigned int shift)
{
	unsigned int size = BIT(word >> 30), operation = field(word, 22, 2);
	unsigned int to = destination(word, 0);

	if (operation == 0) {
		index = effect_add(effect, OP_SHL, 8, REG_TEMP_A, index, in_number(shift));
		base = effect_add(effect, OP_ADD, 8, REG_TEMP_ADDRESS, base, index);
		effect_add(effect, OP_STORE, size, 0, base, source(word, 0));
		return;
	}
	if (size == 8 && operation == 2) /* a prefetch */
		return;
	effect_add(effect, OP_LOAD, size, to, base, index);
	effect->ops[effect->nr_ops - 1].shift = shift;
	if (operation >= 2)
		effect_add(effect, OP_EXTEND, size, to, in_register(to), IN_UNKNOWN);
	if (operation == 3)
		effect_add(effect, OP_MOVE, 4, to, in_register(to), IN_UNKNOWN);
}

/* Atomic, exclusive, vector and newer accesses. */
static void other_access(struct effect *effect, uint32_t word)
{
	unsigned int base = field(word, 5, 5);
	bool is_exclusive = (word & 0x3f000000) == 0x08000000;
	bool is_atomic = (word & 0x3f200c00) == 0x38200000;

	effect_add(effect, OP_STORE, 0, 0, in_register(base), source(word, 0));
	forget(effect, destination(word, 0));
	if (is_atomic)
		return;
	forget(effect, destination(word, 10));
	forget(effect, destination(word, 16));
	if (!is_exclusive)
		forget(effect, base);
	else if (field(word, 21, 1) && !(word >> 31)) /* casp */
		forget(effect, destination(word + BIT(16), 16));
}

static void load_or_store(struct effect *effect, uint32_t word)
{
	unsigned int mode = field(word, 10, 2), scale = word >> 30;
	int64_t offset = signed_field(word, 12, 9);

	if ((word & 0x3e000000) == 0x28000000) {
		pair(effect, word);
	} else if ((word & 0x3f000000) == 0x39000000) {
		transfer(effect, word, offset_from_base(effect, word, field(word, 10, 12) << scale),
			 in_number(0), 0);
	} else if ((word & 0x3f200000) == 0x38000000) {
		transfer(effect, word, offset_from_base(effect, word, mode == 1 ? 0 : offset),
			 in_number(0), 0);
		if (mode & 1)
			write_back(effect, word, offset);
	} else if ((word & 0x3f200c00) == 0x38200800) {
		transfer(effect, word, in_register(field(word, 5, 5)),
			 extended_register(effect, word), field(word, 12, 1) ? scale : 0);
	} else if ((word & 0x3b000000) == 0x18000000) { /* a literal */
		forget(effect, destination(word, 0));
	} else {
		other_access(effect, word);
	}
}

static void branch_or_system(struct effect *effect, uint32_t word)
{
	unsigned int bit = (word >> 31) * 32 + field(word, 19, 5);

	if ((word & 0xff000000) == 0x54000000) {
		set_condition(effect, field(word, 0, 4));
	} else if ((word & 0x7c000000) == 0x34000000) { /* cbz, cbnz, tbz, tbnz */
		effect->condition = field(word, 24, 1) ? COND_NE : COND_EQ;
		if (field(word, 25, 1))
			effect_add(effect, OP_TEST, data_size(word), 0, source(word, 0),
				   in_number(1ULL << bit));
		else
			effect_add(effect, OP_COMPARE, data_size(word), 0, source(word, 0),
				   in_number(0));
		effect_guard(effect, 0, TO_DECIDE);
	} else if ((word & 0xfffffc1f) == 0xd61f0000) { /* br */
		effect->target = source(word, 5);
	} else if ((word & 0xffe00000) == 0xd5200000) { /* mrs */
		forget(effect, destination(word, 0));
	} else if ((word & 0xffffffe0) == 0xd51b4200) { /* msr nzcv */
		forget_flags(effect);
	} else if ((word & 0xffe0001c) == 0xd4000000) { /* svc, hvc, smc */
		for (unsigned int reg = 0; reg < 18; reg++)
			forget(effect, reg);
	}
}

void arm64_effect(const struct encoding *encoding, struct effect *effect)
{
	const uint8_t *bytes = encoding->bytes;
	uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;

	if ((word & 0x1c000000) == 0x14000000) {
		branch_or_system(effect, word);
	} else if ((word & 0x0a000000) == 0x08000000) {
		load_or_store(effect, word);
	} else if ((word & 0x1c000000) == 0x10000000 && !encoding->is_relocated) {
		with_immediate(effect, word, encoding->address);
	} else if ((word & 0x0e000000) == 0x0a000000) {
		with_registers(effect, word);
	} else {
		forget(effect, destination(word, 0));
		if (!encoding->is_relocated)
			forget_flags(effect);
	}
}
