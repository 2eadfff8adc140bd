// SPDX-License-Identifier: GPL-2.0-only
/* Arithmetic on sets of numbers, each kept as known bits and as ranges. */
#include "infer/paths/value.h"

#include "util/text/errnames.h"

#define MAX_STACK_ALIGNMENT 64
#define RANGE(value, size) ((value)->ranges[__builtin_ctz(size)])

static bool range_has(struct range range, unsigned int size, uint64_t number)
{
	return ((number - range.low) & size_mask(size)) <= range.span;
}

static bool range_covers(struct range range, unsigned int size, struct range other)
{
	uint64_t start = (other.low - range.low) & size_mask(size);

	return range.span == size_mask(size) ||
	       (start <= range.span && other.span <= range.span - start);
}

/* What two ranges share may be two pieces. Then the smaller range stands for it. */
static bool range_intersect(struct range *range, unsigned int size, struct range other)
{
	uint64_t mask = size_mask(size);
	bool has_other = range_has(*range, size, other.low);
	bool is_in_other = range_has(other, size, range->low);

	if (has_other && is_in_other) {
		if (other.span < range->span)
			*range = other;
	} else if (has_other) {
		range->span = min(other.span, range->span - ((other.low - range->low) & mask));
		range->low = other.low;
	} else if (is_in_other) {
		range->span = min(range->span, other.span - ((range->low - other.low) & mask));
	}
	range->low &= mask;
	return has_other || is_in_other;
}

static uint64_t sign_extend(uint64_t number, unsigned int size)
{
	return (int64_t)(number << (64 - 8 * size)) >> (64 - 8 * size);
}

struct value value_unknown(void)
{
	return (struct value){
		.ranges = { { 0, UINT8_MAX },
			    { 0, UINT16_MAX },
			    { 0, UINT32_MAX },
			    { 0, UINT64_MAX } },
	};
}

struct value value_number(uint64_t number)
{
	return (struct value){
		.known = ~0ULL,
		.bits = number,
		.ranges = { { (uint8_t)number },
			    { (uint16_t)number },
			    { (uint32_t)number },
			    { number } },
	};
}

struct value value_pointer(enum value_base base, uint64_t offset)
{
	struct value value = value_unknown();

	value.base = base;
	value.bits = offset;
	value.is_constant = true;
	/* The address of a weak function that nobody defines is 0. */
	if (base != BASE_IMAGE)
		RANGE(&value, 8) = (struct range){ 1, -(uint64_t)MAX_ERRNO - 2 };
	return value;
}

struct range value_range(const struct value *value, unsigned int size)
{
	return RANGE(value, size);
}

/* Lets the known bits and the four ranges learn from each other. */
static bool tighten(struct value *value)
{
	for (unsigned int size = 8; size && !value->base; size /= 2) {
		uint64_t mask = size_mask(size);
		struct range *range = &RANGE(value, size);

		if (size < 8 && range[1].span < mask && !range_intersect(range, size, range[1]))
			return false;
		if (!range_intersect(range, size,
				     (struct range){ value->bits, ~value->known & mask }))
			return false;
		if (range->span)
			continue;
		if ((range->low ^ value->bits) & value->known & mask)
			return false;
		value->known |= mask;
		value->bits |= range->low;
	}
	for (unsigned int size = 1; size < 8 && !value->base; size *= 2) {
		uint64_t above = size_mask(2 * size) & ~size_mask(size);
		struct range *range = &RANGE(value, size);

		if ((value->known & above) == above &&
		    range->span <= size_mask(size) - range->low &&
		    !range_intersect(range + 1, 2 * size,
				     (struct range){ (value->bits & above) | range->low,
						     range->span }))
			return false;
	}
	return true;
}

bool value_limit(struct value *value, unsigned int size, struct range range)
{
	struct range unchanged = RANGE(value, size);

	if (value->base)
		return range_intersect(&unchanged, size, range);
	return range_intersect(&RANGE(value, size), size, range) && tighten(value);
}

bool value_limit_bits(struct value *value, uint64_t known, uint64_t bits)
{
	if (value->base)
		return true;
	if ((value->bits ^ bits) & value->known & known)
		return false;
	value->known |= known;
	value->bits |= bits & known;
	return tighten(value);
}

bool value_may_be(const struct value *value, unsigned int size, uint64_t number)
{
	if ((value->bits ^ number) & value->known & size_mask(size))
		return false;
	for (; size; size /= 2) {
		if (!range_has(RANGE(value, size), size, number))
			return false;
	}
	return true;
}

bool value_covers(const struct value *value, const struct value *other)
{
	if (value->base)
		return other->base == value->base && other->bits == value->bits;
	if (value->known & (~other->known | (value->bits ^ other->bits)))
		return false;
	for (unsigned int size = 1; size <= 8; size *= 2) {
		if (!range_covers(RANGE(value, size), size, RANGE(other, size)))
			return false;
	}
	return true;
}

/* The first of a few ranges that has both. They keep what tells results from errors. */
static struct range range_widen(struct range range, unsigned int size, struct range other)
{
	uint64_t mask = size_mask(size);
	const struct range steps[] = {
		range,
		range.span ? range : other, /* else a counter would widen it by one each time */
		{ -MAX_ERRNO & mask, MAX_ERRNO - 1 },
		{ 0, mask >> 1 },
		{ 0, mask - MAX_ERRNO },
	};

	for (size_t i = 0; i < (size < 4 ? 1 : ARRAY_SIZE(steps)); i++) {
		if (range_covers(steps[i], size, range) && range_covers(steps[i], size, other))
			return steps[i];
	}
	return (struct range){ 0, mask };
}

void value_widen(struct value *value, const struct value *other)
{
	if (value_covers(value, other))
		return;
	value->is_constant = false;
	value->base = BASE_NONE;
	value->known &= other->known & ~(value->bits ^ other->bits);
	value->bits &= value->known;
	for (unsigned int size = 1; size <= 8; size *= 2)
		RANGE(value, size) = range_widen(RANGE(value, size), size, RANGE(other, size));
}

/* The low @size bytes of @a, with @known and @bits above them. */
static struct value with_top(const struct value *a, unsigned int size, uint64_t known,
			     uint64_t bits)
{
	struct value result = value_unknown();
	uint64_t mask = size_mask(size);

	result.known = (a->known & mask) | (known & ~mask);
	result.bits = ((a->bits & mask) | (bits & ~mask)) & result.known;
	for (unsigned int part = 1; part <= size; part *= 2)
		RANGE(&result, part) = RANGE(a, part);
	result.is_constant = a->is_constant;
	result.returned_by = a->returned_by;
	result.copy = a->copy;
	result.copy_size = min(a->copy_size, (uint8_t)size);
	if (size >= 4)
		result.maker = a->maker;
	tighten(&result);
	return result;
}

static struct value extend(const struct value *a, unsigned int size)
{
	struct range range = RANGE(a, size), all = { ~(size_mask(size) >> 1), size_mask(size) };
	uint64_t above_lowest = (range.low - all.low) & size_mask(size);
	struct value result = with_top(a, size, sign_extend(a->known, size),
				       sign_extend(a->bits, size));

	if (range.span <= size_mask(size) - above_lowest)
		all = (struct range){ sign_extend(range.low, size), range.span };
	value_limit(&result, 8, all);
	return result;
}

static struct value add(const struct value *a, const struct value *b, unsigned int size)
{
	struct value result = value_unknown();
	uint64_t both = a->known & b->known, low_bits = both & ~(both + 1);

	if (size == 8 && a->base && value_is_known(b, 8))
		return value_pointer(a->base, a->bits + b->bits);
	if (size == 8 && b->base && value_is_known(a, 8))
		return value_pointer(b->base, a->bits + b->bits);
	value_limit_bits(&result, low_bits, a->bits + b->bits);
	if (RANGE(a, size).span < size_mask(size) - RANGE(b, size).span)
		value_limit(&result, size,
			    (struct range){ RANGE(a, size).low + RANGE(b, size).low,
					    RANGE(a, size).span + RANGE(b, size).span });
	return result;
}

static struct value negate(const struct value *a, unsigned int size)
{
	struct value result = value_unknown();
	struct range range = RANGE(a, size);

	value_limit(&result, size, (struct range){ -(range.low + range.span), range.span });
	return result;
}

static struct value shift(enum op_kind kind, const struct value *a, unsigned int size,
			  const struct value *count)
{
	uint64_t mask = size_mask(size), known = a->known, bits = a->bits & a->known;
	struct value result = value_unknown();
	unsigned int by = count->bits & 0xff;

	if (!value_is_known(count, 1) || by > 63)
		return result;
	if (kind == OP_SAR && by == 8 * size - 1)
		value_limit(&result, size, (struct range){ mask, 1 });
	if (kind == OP_SHL)
		value_limit_bits(&result, ~(~known << by), bits << by);
	else if (kind == OP_SHR)
		value_limit_bits(&result, ~((~known & mask) >> by), (bits & mask) >> by);
	else
		value_limit_bits(&result, (int64_t)sign_extend(known, size) >> by,
				 (int64_t)sign_extend(bits, size) >> by);
	return result;
}

static struct value combine(enum op_kind kind, unsigned int size, const struct value *a,
			    const struct value *b)
{
	uint64_t ones_a = a->known & a->bits, zeros_a = a->known & ~a->bits;
	uint64_t ones_b = b->known & b->bits, zeros_b = b->known & ~b->bits;
	struct value result = value_unknown();

	switch (kind) {
	case OP_ADD:
		return add(a, b, size);
	case OP_SUB:
		result = value_is_known(b, size) ? value_number(-b->bits) : negate(b, size);
		return add(a, &result, size);
	case OP_SHL:
	case OP_SHR:
	case OP_SAR:
		return shift(kind, a, size, b);
	case OP_MUL:
		if (value_is_known(a, size) && value_is_known(b, size))
			return value_number(a->bits * b->bits);
		break;
	case OP_AND:
		/* What lies in an aligned frame is never reached from outside it, nor the other way. */
		if (a->base == BASE_STACK && size == 8 && value_is_known(b, 8) &&
		    -b->bits <= MAX_STACK_ALIGNMENT && b->bits)
			return value_pointer(BASE_STACK, a->bits & b->bits);
		value_limit_bits(&result, (ones_a & ones_b) | zeros_a | zeros_b, ones_a & ones_b);
		break;
	case OP_OR:
		value_limit_bits(&result, (zeros_a & zeros_b) | ones_a | ones_b, ones_a | ones_b);
		break;
	case OP_XOR:
		value_limit_bits(&result, a->known & b->known, ones_a ^ ones_b);
		break;
	default:
		break;
	}
	return result;
}

/* Whether @value fixes the result alone. "or $-1" is the short way to load -EPERM. */
static bool absorbs(enum op_kind kind, unsigned int size, const struct value *value)
{
	return value->is_constant && ((kind == OP_AND && value_is(value, size, 0)) ||
				      (kind == OP_OR && value_is(value, size, ~0ULL)));
}

struct value value_compute(enum op_kind kind, unsigned int size, const struct value *a,
			   const struct value *b)
{
	struct value result;

	if (kind == OP_MOVE || kind == OP_EXTEND) {
		if (size == 8)
			return *a;
		return kind == OP_MOVE ? with_top(a, size, ~0ULL, 0) : extend(a, size);
	}
	if (kind == OP_INSERT)
		return with_top(a, size, b->known, b->bits);
	result = combine(kind, size, a, b);
	if (result.base || value_is_known(&result, size))
		result.is_constant = (a->is_constant && b->is_constant) || absorbs(kind, size, a) ||
				     absorbs(kind, size, b);
	return size == 8 ? result : with_top(&result, size, ~0ULL, 0);
}
