/* SPDX-License-Identifier: GPL-2.0-only */
/* Quantities as people type and read them. Parsers return 0 or -EINVAL, and do not report. */
#ifndef INLAY_UTIL_TEXT_UNITS_H
#define INLAY_UTIL_TEXT_UNITS_H

#include <stdint.h>

/* Decimal digits only. */
int parse_uint(const char *text, uint64_t *ret);
/* A finite number that is not negative. */
int parse_real(const char *text, double *ret);
/* Bytes. A suffix of B, K, M or G is required, as in perf. */
int parse_size(const char *text, uint64_t *ret);
/* A number and one of ns, us, µs, ms or s, such as "1.5ms". At most a century. */
int parse_duration(const char *text, uint64_t *ret_ns);

/* Returned by value, for use as an argument: printf("%s", format_ns(ns).text). */
struct quantity {
	char text[32];
};

/* Three significant digits and a unit: "730 us", "-1.25 ms". */
struct quantity format_ns(double ns);
/* The same for bytes: "16.0 KiB". */
struct quantity format_size(uint64_t bytes);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
