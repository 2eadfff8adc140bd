// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/value.h"

#include "util/text/errnames.h"

/* The bits of a register above its type are left over from earlier. */
uint64_t value_unsigned(struct value_type type, uint64_t value)
{
	return type.size && type.size < 8 ? value & ((1ULL << 8 * type.size) - 1) : value;
}

int64_t value_signed(struct value_type type, uint64_t value)
{
	uint64_t sign = 1ULL << (type.size && type.size < 8 ? 8 * type.size - 1 : 63);

	return (int64_t)((value_unsigned(type, value) ^ sign) - sign);
}

int value_errno(struct value_type type, uint64_t value)
{
	int64_t number;

	if (type.size > REGISTER_SIZE)
		return 0;
	switch (type.kind) {
	case VALUE_UNKNOWN:
		type.size = value >> 32 ? 8 : 4;
		break;
	case VALUE_SIGNED:
	case VALUE_POINTER:
		if (type.size < 4)
			return 0;
		break;
	case VALUE_UNSIGNED:
		/* An address in an unsigned long, as mmap() returns it, fails like a pointer. */
		if (type.size < 8)
			return 0;
		break;
	default:
		return 0;
	}
	number = value_signed(type, value);
	return number < 0 && number >= -MAX_ERRNO ? -number : 0;
}
