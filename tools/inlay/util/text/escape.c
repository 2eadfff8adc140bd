// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/escape.h"

static bool is_printable(uint32_t code)
{
	bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
	bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
	bool invalid = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff ||
		       code > 0x10ffff;

	return !control && !reorders && !invalid;
}

size_t printable_length(const char *text, size_t len)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	uint32_t code;
	size_t size;

	if (bytes[0] < 0x80)
		return is_printable(bytes[0]);
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;
	size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
	if (size > len)
		return 0;
	code = bytes[0] & (0x7f >> size);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	return code >= smallest[size] && is_printable(code) ? size : 0;
}

/* A byte's top bit ends up set if it is below a space, or not below DEL. */
static uint64_t find_odd_bytes(const char *eight)
{
	const uint64_t ones = 0x0101010101010101;
	uint64_t word;

	memcpy(&word, eight, sizeof(word));
	return ((word - ' ' * ones) | (word + ones) | word) & 0x80 * ones;
}

bool is_plain_ascii(const char *text, size_t len)
{
	uint64_t odd = 0;

	if (len < 8) {
		for (size_t i = 0; i < len; i++)
			odd |= (unsigned char)(text[i] - ' ') > '~' - ' ';
		return !odd;
	}
	for (size_t i = 0; i + 8 < len; i += 8)
		odd |= find_odd_bytes(text + i);
	return !(odd | find_odd_bytes(text + len - 8));
}

/* @spellings has one for each byte that is special in the format, and NULL for the others. */
static void escape(struct writer *out, const char *text, size_t len, const char *const *spellings)
{
	const char *backslash = spellings['\\'] ?: "\\";

	for (size_t at = 0; at < len;) {
		const char *spelling = spellings[(unsigned char)text[at]];
		size_t size = printable_length(text + at, len - at);

		if (spelling)
			writer_str(out, spelling);
		else if (size)
			writer_bytes(out, text + at, size);
		else
			writer_printf(out, "%sx%02x", backslash, (unsigned char)text[at]);
		at += size ?: 1;
	}
}

void escape_terminal(struct writer *out, const char *text, size_t len)
{
	static const char *const spellings[256] = { ['\t'] = "\t" };

	if (is_plain_ascii(text, len))
		writer_bytes(out, text, len);
	else
		escape(out, text, len, spellings);
}

#define JSON_SPELLINGS \
	['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c", ['>'] = "\\u003e", ['&'] = "\\u0026"

static void quote(struct writer *out, const char *text, const char *const *spellings)
{
	writer_char(out, '"');
	escape(out, text, strlen(text), spellings);
	writer_char(out, '"');
}

void escape_json(struct writer *out, const char *text)
{
	static const char *const spellings[256] = { JSON_SPELLINGS };

	quote(out, text, spellings);
}

void escape_json_source(struct writer *out, const char *text)
{
	static const char *const spellings[256] = { JSON_SPELLINGS, ['\t'] = "\\t" };

	quote(out, text, spellings);
}

void escape_xml(struct writer *out, const char *text)
{
	static const char *const spellings[256] = {
		['"'] = "&quot;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;",
	};

	escape(out, text, strlen(text), spellings);
}
