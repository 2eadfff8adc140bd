/* SPDX-License-Identifier: GPL-2.0-only */
/* Looks at sixteen bytes at a time, with no branch on what they hold. */
#ifndef INLAY_INPUT_TEXT_BYTEMASK_H
#define INLAY_INPUT_TEXT_BYTEMASK_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define VECTOR_SIZE 16

typedef char byte_vector __attribute__((vector_size(VECTOR_SIZE)));
typedef uint64_t word_vector __attribute__((vector_size(VECTOR_SIZE)));

/* The first byte is the lowest, on any machine. */
static inline uint64_t load_word(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return le64toh(word);
}

static inline byte_vector load_vector(const char *at)
{
	byte_vector vector;

	memcpy(&vector, at, sizeof(vector));
	return vector;
}

/* Compares the bytes that @mask has ones for. @len is a constant number of vectors. */
static __always_inline bool equal_where(const char *a, const char *b, const char *mask, size_t len)
{
	byte_vector differences = {};

#pragma GCC unroll 6
	for (size_t i = 0; i < len; i += VECTOR_SIZE)
		differences |= (load_vector(a + i) ^ load_vector(b + i)) & load_vector(mask + i);
	return !(((word_vector)differences)[0] | ((word_vector)differences)[1]);
}

/* Bit N tells whether byte N is @c. */
static inline uint64_t match_16(const char *at, char c)
{
	byte_vector equal = (byte_vector)(load_vector(at) == c);
#ifdef __SSE2__
	return (unsigned int)_mm_movemask_epi8((__m128i)equal);
#else
	/* Each byte keeps a bit of its own, and the multiplication adds them up in the top one. */
	const uint64_t bits = htole64(0x8040201008040201), sum = 0x0101010101010101;
	word_vector words = (word_vector)equal;

	return (words[0] & bits) * sum >> 56 | (words[1] & bits) * sum >> 56 << 8;
#endif
}

static inline uint64_t match_32(const char *at, char c)
{
	return match_16(at, c) | match_16(at + 16, c) << 16;
}

/* The value of eight decimal digits as load_word() gives them, or -1 if one is no digit. */
static inline int64_t word_to_decimal(uint64_t word)
{
	const uint64_t ones = 0x0101010101010101;

	word ^= '0' * ones;
	if ((word | (word + 6 * ones)) & 0xf0 * ones)
		return -1;
	word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
	word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
	return (word * (10000ULL << 32 | 1)) >> 32;
}

#endif
