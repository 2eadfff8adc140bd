/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Pieces of a line, and taking tokens off their front. Nothing here needs a NUL, depends on the
 * locale, or reads past the end. A scan_*() that fails leaves the slice as it was.
 */
#ifndef INLAY_INPUT_SCAN_H
#define INLAY_INPUT_SCAN_H

#include "util/text/escape.h"

struct slice {
	const char *at, *end;
};

static inline size_t slice_len(struct slice text)
{
	return text.end - text.at;
}

static inline bool slice_empty(struct slice text)
{
	return text.at == text.end;
}

static inline bool slice_starts(struct slice text, const char *word)
{
	return slice_len(text) >= strlen(word) && !memcmp(text.at, word, strlen(word));
}

static inline bool slice_ends(struct slice text, const char *word)
{
	return slice_len(text) >= strlen(word) &&
	       !memcmp(text.end - strlen(word), word, strlen(word));
}

static inline bool slice_is(struct slice text, const char *word)
{
	return slice_len(text) == strlen(word) && slice_starts(text, word);
}

static inline const char *slice_find(struct slice text, const char *word)
{
	return slice_empty(text) ? NULL : memmem(text.at, slice_len(text), word, strlen(word));
}

/* At most @len bytes from the start. */
static inline struct slice slice_head(struct slice text, size_t len)
{
	return slice_len(text) > len ? (struct slice){ text.at, text.at + len } : text;
}

static inline struct slice slice_trim(struct slice text)
{
	while (text.at < text.end && *text.at == ' ')
		text.at++;
	while (text.at < text.end && text.end[-1] == ' ')
		text.end--;
	return text;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool all_plain(struct slice text)
{
	return is_plain_ascii(text.at, slice_len(text));
}

static inline bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

static inline bool scan_word(struct slice *text, const char *word)
{
	if (!slice_starts(*text, word))
		return false;
	text->at += strlen(word);
	return true;
}

/* Everything up to the first @word, and that too. */
static inline bool scan_past(struct slice *text, const char *word)
{
	const char *found = slice_find(*text, word);

	if (found)
		text->at = found + strlen(word);
	return found;
}

/* Takes up to @most spaces, and returns how many. */
static inline size_t scan_spaces_up_to(struct slice *text, size_t most)
{
	size_t count = 0;

	while (count < most && text->at < text->end && *text->at == ' ') {
		text->at++;
		count++;
	}
	return count;
}

static inline size_t scan_spaces(struct slice *text)
{
	return scan_spaces_up_to(text, SIZE_MAX);
}

/* Spaces, if any, and then @word. */
static inline bool scan_token(struct slice *text, const char *word)
{
	struct slice rest = *text;

	scan_spaces(&rest);
	if (!scan_word(&rest, word))
		return false;
	*text = rest;
	return true;
}

/* A number too large for 64 bits gives UINT64_MAX. */
static inline bool scan_decimal(struct slice *text, uint64_t *ret)
{
	const char *start = text->at;
	uint64_t value = 0;

	for (; text->at < text->end && is_digit(*text->at); text->at++)
		if (__builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, *text->at - '0', &value))
			value = UINT64_MAX;
	*ret = value;
	return text->at != start;
}

/* Without "0x". */
static inline bool scan_hex(struct slice *text, uint64_t *ret)
{
	const char *start = text->at;
	uint64_t value = 0;

	for (; text->at < text->end && text->at - start < 16; text->at++) {
		unsigned int digit = *text->at - '0', letter = (*text->at | 0x20) - 'a';

		if (digit > 9 && letter > 5)
			break;
		value = value << 4 | (digit > 9 ? letter + 10 : digit);
	}
	*ret = value;
	return text->at != start;
}

/* "1.5" with a @unit of 1000 gives 1500. The fraction is optional. Overflow gives UINT64_MAX. */
static inline bool scan_fixed_point(struct slice *text, uint64_t unit, uint64_t *ret)
{
	uint64_t whole, fraction = 0, place = unit;

	if (!scan_decimal(text, &whole))
		return false;
	if (slice_len(*text) > 1 && *text->at == '.' && is_digit(text->at[1]))
		for (text->at++; text->at < text->end && is_digit(*text->at); text->at++) {
			place /= 10;
			fraction += place * (*text->at - '0');
		}
	if (__builtin_mul_overflow(whole, unit, ret) || __builtin_add_overflow(*ret, fraction, ret))
		*ret = UINT64_MAX;
	return true;
}

#endif
