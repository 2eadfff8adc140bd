// SPDX-License-Identifier: GPL-2.0-only
#include "output/diff/words.h"

#include <math.h>

#include "util/containers/intern.h"

const char *const change_names[] = { "unchanged", "slower", "faster", "new", "removed" };
const char *const outcome_names[] = { "passed", "failed", "undecided", "absent" };
const char *const verdict_names[] = { "unchanged", "improvement", "inconclusive", "regression" };

struct quantity format_amount(enum metric_unit unit, double value)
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

struct quantity format_delta(enum metric_unit unit, double delta)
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

struct quantity format_share(enum metric_unit unit, const struct estimate *estimate, double part)
{
	double percent = percent_of_base(estimate, part);
	struct quantity share;

	if (!isfinite(percent))
		return format_delta(unit, part);
	snprintf(share.text, sizeof(share.text), "%+.1f%%", fabs(percent) < 0.05 ? 0 : percent);
	return share;
}

struct quantity format_noise(enum metric_unit unit, const struct estimate *estimate)
{
	struct quantity noise = format_share(unit, estimate, estimate->margin);

	if (noise.text[0] == '+')
		memmove(noise.text, noise.text + 1, strlen(noise.text));
	return noise;
}

static const char *headline_of_functions(const struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	const struct estimate *changed = &comparison->changed;
	enum metric_unit unit = comparison->config.metric.unit;
	bool slower = result->verdict == VERDICT_REGRESSION;
	const struct row *largest = comparison->rows[slower ? 0 : comparison->nr_rows - 1];
	size_t others = 0;
	char more[48] = "";

	for (size_t i = 0; i < comparison->nr_rows; i++)
		others += comparison->rows[i] != largest &&
			  comparison->rows[i]->change != CHANGE_NONE;
	if (others)
		snprintf(more, sizeof(more), " and %zu more", others);
	return intern_printf("%s: %s of the %s%s in %s%s, give or take %s",
			     verdict_names[result->verdict],
			     format_share(unit, changed, estimate_delta(changed)).text,
			     unit == UNIT_SAMPLES ? "" : "sampled ", comparison->config.metric.name,
			     largest->identity->function->name, more,
			     format_noise(unit, changed).text);
}

const char *format_headline(const struct result *result)
{
	const struct metric *metric = &result->deciding->metric;
	const struct estimate *total = &result->deciding->estimate;
	const char *prefix = "untraced ", *name = metric->name, *suffix = "";
	const char *normalize = result->comparison.config.normalize;

	if (result_rests_on_functions(result))
		return headline_of_functions(result);
	if (result->deciding == &result->measures.stacks) {
		prefix = !metric->sampled	      ? "traced " :
			 metric->unit == UNIT_SAMPLES ? "" :
							"sampled ";
		name = result->comparison.config.metric.name;
		if (result->comparison.config.sampled &&
		    drift_is_removed(&result->comparison.drift))
			suffix = " without drift";
	} else if (metric->unit == UNIT_NS && !strchr(name, '-')) {
		suffix = " time";
	}
	return intern_printf("%s: %s%s%s %s, from %s to %s%s%s", verdict_names[result->verdict],
			     prefix, name, suffix,
			     format_share(metric->unit, total, estimate_delta(total)).text,
			     format_amount(metric->unit, total->value[SIDE_BASE]).text,
			     format_amount(metric->unit, total->value[SIDE_NEW]).text,
			     normalize ? " for each call of " : "", normalize ?: "");
}

const char *drift_finding(const struct result *result)
{
	static const char *const findings[] = { "neither", "drift", "change", "both" };

	return findings[drift_is_seen(&result->comparison.drift) + 2 * result_saw_change(result)];
}

const char *result_word(const struct result *result)
{
	if (result->skipped)
		return "skipped";
	return result->refusal ? NULL : verdict_names[result->verdict];
}
