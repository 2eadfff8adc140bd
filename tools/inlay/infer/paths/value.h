/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is known of a register or a stack slot on one path. A value stands for a set of numbers, and
 * every operation keeps at least the numbers that can really occur.
 */
#ifndef INLAY_INFER_PATHS_VALUE_H
#define INLAY_INFER_PATHS_VALUE_H

#include "infer/paths/effect.h"

/* The numbers from low to low + span. It may wrap around, and so serves signed numbers too. */
struct range {
	uint64_t low, span;
};

enum value_base {
	BASE_NONE, /* a plain number */
	BASE_STACK, /* an address in a stack frame, as state.h numbers them */
	BASE_IMAGE, /* the offset by which the image was moved */
};

struct value {
	uint64_t known, bits; /* with a base, no bit is known, and the offset is in bits */
	struct range ranges[4]; /* of the low 1, 2, 4 and 8 bytes */
	/* If this is the result that is sought, what made it. NULL if it cannot be that result. */
	const struct maker *maker;
	const struct path_call *returned_by; /* or NULL */
	uint32_t copy; /* unless 0, values with the same number agree in the low copy_size bytes */
	uint8_t copy_size;
	uint8_t base; /* enum value_base */
	bool is_constant; /* the function's own code fixes it, whatever its input was */
};

static inline uint64_t size_mask(unsigned int size)
{
	return size < 8 ? (1ULL << 8 * size) - 1 : ~0ULL;
}

struct value value_unknown(void);
struct value value_number(uint64_t number);
struct value value_pointer(enum value_base base, uint64_t offset);

/* Each of these looks at the low @size bytes. */
static inline bool value_is_known(const struct value *value, unsigned int size)
{
	return !(~value->known & size_mask(size));
}

static inline bool value_is(const struct value *value, unsigned int size, uint64_t number)
{
	return value_is_known(value, size) && !((value->bits ^ number) & size_mask(size));
}

struct range value_range(const struct value *value, unsigned int size);
bool value_may_be(const struct value *value, unsigned int size, uint64_t number);

/* Each takes numbers away from @value, and returns whether any is left. */
bool value_limit(struct value *value, unsigned int size, struct range range);
bool value_limit_bits(struct value *value, uint64_t known, uint64_t bits);

/* Whether @value has all the numbers of @other. Makers and copies do not count. */
bool value_covers(const struct value *value, const struct value *other);
/* Makes it so, and forgets enough that this cannot go on for long. */
void value_widen(struct value *value, const struct value *other);

/* For the operations from OP_MOVE to OP_OTHER. OP_INSERT puts @a into @b. */
struct value value_compute(enum op_kind kind, unsigned int size, const struct value *a,
			   const struct value *b);

#endif
