// SPDX-License-Identifier: GPL-2.0-only
/* Measures and formats the text in a flame graph, as viewer/text.js does. */
#include <math.h>

#include "output/flame/svg.h"
#include "util/text/escape.h"
#include "util/text/units.h"

/* The first byte of U+3000 in UTF-8: about where the characters of double width start. */
#define FIRST_WIDE_BYTE 0xe3

size_t flame_fit(const char *text, size_t columns, size_t *used)
{
	size_t len = strlen(text), at = 0;

	for (*used = 0; at < len;) {
		size_t size = printable_length(text + at, len - at);
		size_t width = (unsigned char)text[at] >= FIRST_WIDE_BYTE ? 2 : 1;

		if (!size)
			width = strlen("\\xff");
		if (width > columns - *used)
			break;
		*used += width;
		at += size ?: 1;
	}
	return at;
}

void flame_number_write(struct writer *out, double value)
{
	char text[64];
	int len = snprintf(text, sizeof(text), "%.3f", fmin(fabs(value), 1e30));
	int point = len - (int)strlen(".000");

	while (text[len - 1] == '0')
		len--;
	if (len == point + 1)
		len = point;
	if (value <= -0.0005)
		writer_char(out, '-');
	for (int i = 0; i < len; i++) {
		if (i && i < point && (point - i) % 3 == 0)
			writer_char(out, ',');
		writer_char(out, text[i]);
	}
}

void flame_percent_write(struct writer *out, double share)
{
	double percent = 100 * share;
	int decimals = percent > 0 && percent < 0.01 ? 1 - (int)floor(log10(percent)) : 2;

	writer_printf(out, "%.*f%%", decimals, percent);
}

const char *flame_unit(const struct metric *metric)
{
	static const char *const names[] = { "ns", "sample", "call", "event" };

	return names[metric->unit];
}

void flame_amount_write(struct writer *out, double value, const char *unit)
{
	if (!strcmp(unit, "ns")) {
		writer_str(out, format_ns(value).text);
		return;
	}
	flame_number_write(out, value);
	writer_printf(out, " %s%s", unit, fabs(value) == 1 ? "" : "s");
}
