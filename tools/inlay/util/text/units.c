// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/units.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "util/compiler.h"

static int parse_digits(const char *text, uint64_t *value, char **rest)
{
	if (!isdigit((unsigned char)*text))
		return -EINVAL;
	errno = 0;
	*value = strtoull(text, rest, 10);
	return errno ? -EINVAL : 0;
}

int parse_uint(const char *text, uint64_t *ret)
{
	uint64_t value;
	char *rest;

	if (parse_digits(text, &value, &rest) || *rest)
		return -EINVAL;
	*ret = value;
	return 0;
}

int parse_real(const char *text, double *ret)
{
	char *rest;
	double value = strtod(text, &rest);

	if (rest == text || *rest || !isfinite(value) || value < 0)
		return -EINVAL;
	*ret = value;
	return 0;
}

int parse_size(const char *text, uint64_t *ret)
{
	static const char suffixes[] = "BKMG";
	const char *suffix;
	unsigned int shift;
	uint64_t value;
	char *rest;

	if (parse_digits(text, &value, &rest) || strlen(rest) != 1)
		return -EINVAL;
	suffix = strchr(suffixes, toupper((unsigned char)*rest));
	if (!suffix)
		return -EINVAL;
	shift = 10 * (suffix - suffixes);
	if (value > UINT64_MAX >> shift)
		return -EINVAL;
	*ret = value << shift;
	return 0;
}

int parse_duration(const char *text, uint64_t *ret_ns)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "ns", 1 },   { "us", 1e3 }, { "µs", 1e3 },
		      { "μs", 1e3 }, { "ms", 1e6 }, { "s", 1e9 } };
	const double century_ns = 1e9 * 3600 * 24 * 365 * 100;
	char *unit;
	double value = strtod(text, &unit);

	for (size_t i = 0; unit != text && i < ARRAY_SIZE(units); i++) {
		if (strcmp(unit, units[i].name) == 0 && value >= 0 &&
		    value * units[i].ns <= century_ns) {
			*ret_ns = llround(value * units[i].ns);
			return 0;
		}
	}
	return -EINVAL;
}

static struct quantity format_scaled(double value, double step, const char *const *units)
{
	struct quantity result;
	int scale = 0, decimals;

	for (; fabs(value) >= 999.5 && units[scale + 1]; scale++)
		value /= step;
	decimals = !scale || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
	if (!scale && fabs(value) <= 0.5)
		value = 0;
	snprintf(result.text, sizeof(result.text), "%.*f %s", decimals, value, units[scale]);
	return result;
}

struct quantity format_ns(double ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s", NULL };

	return format_scaled(ns, 1000, units);
}

struct quantity format_size(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", NULL };

	return format_scaled(bytes, 1024, units);
}
