// SPDX-License-Identifier: GPL-2.0-only
#include "output/diff/words.h"

#include <math.h>

struct quantity format_amount(enum unit unit, double value)
{
	bool whole = fabs(value) >= 100 || fabs(value - round(value)) < 0.005;
	struct quantity amount;

	if (isinf(value))
		return (struct quantity){ "unknown" };
	if (unit == UNIT_NS)
		return format_ns(value);
	snprintf(amount.text, sizeof(amount.text), "%.*f", whole ? 0 : 2,
		 fabs(value) < 0.005 ? 0 : value);
	return amount;
}

struct quantity format_delta(enum unit unit, double delta)
{
	struct quantity signed_amount;

	snprintf(signed_amount.text, sizeof(signed_amount.text), "%s%.30s", delta > 0 ? "+" : "",
		 format_amount(unit, delta).text);
	return signed_amount;
}

double percent_of_base(const struct estimate *estimate, double part)
{
	return estimate->value[SIDE_BASE] > 0 ? 100 * part / estimate->value[SIDE_BASE] : NAN;
}

struct quantity format_share(enum unit unit, const struct estimate *estimate, double part)
{
	double percent = percent_of_base(estimate, part);
	struct quantity share;

	if (!isfinite(percent))
		return format_delta(unit, part);
	snprintf(share.text, sizeof(share.text), "%+.1f%%", fabs(percent) < 0.05 ? 0 : percent);
	return share;
}

struct quantity format_noise(enum unit unit, const struct estimate *estimate)
{
	struct quantity noise = format_share(unit, estimate, estimate->margin);

	if (noise.text[0] == '+')
		memmove(noise.text, noise.text + 1, strlen(noise.text));
	return noise;
}

void write_headline(struct writer *out, const struct result *result)
{
	static const char *const traced[] = { "traced time", "samples", "traced calls" };
	const struct measure *measure = result->deciding;
	const struct estimate *total = &measure->estimate;

	writer_printf(out, "%s: ", verdict_name(result->verdict));
	if (measure == &result->measures.trace)
		writer_str(out, traced[measure->unit]);
	else
		writer_printf(out, "untraced %s%s", measure->name,
			      measure->unit == UNIT_NS && !strchr(measure->name, '-') ? " time" :
											"");
	writer_printf(out, " %s, from %s to %s",
		      format_share(measure->unit, total, estimate_delta(total)).text,
		      format_amount(measure->unit, total->value[SIDE_BASE]).text,
		      format_amount(measure->unit, total->value[SIDE_NEW]).text);
	if (result->comparison.config.normalize)
		writer_printf(out, " for each call of %s", result->comparison.config.normalize);
}

const char *result_word(const struct result *result)
{
	if (result->skipped)
		return "skipped";
	return result->refusal ? NULL : verdict_name(result->verdict);
}
