// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/result.h"

#include "util/containers/intern.h"
#include "util/log.h"

#define MAX_LEADS 3
/* A sampled function that rose by this much of its noise is a lead, whatever the verdict. */
#define LEAD_EVIDENCE 0.6

/* Reports the message, and returns it interned. NULL if out of memory. */
static __printf(3, 0) const char *report(const struct result *result, enum log_level level,
					 const char *format, va_list args)
{
	const char *text = intern_vprintf(format, args);

	if (text)
		log_message(level, "%s%s%s", result->name ?: "", result->name ? ": " : "", text);
	return text;
}

int result_warn(struct result *result, const char *format, ...)
{
	const char *message;
	va_list args;

	va_start(args, format);
	message = report(result, LOG_WARNING, format, args);
	va_end(args);
	return message ? strlist_add(&result->warnings, message) : -ENOMEM;
}

int result_refuse(struct result *result, enum diff_side culprit, const char *format, ...)
{
	enum diff_status status = culprit == SIDE_BASE ? DIFF_ABORT : DIFF_SKIP;
	const char *message;
	va_list args;

	va_start(args, format);
	message = report(result, LOG_ERROR, format, args);
	va_end(args);
	if (status > result->status) {
		result->status = status;
		result->refusal = message;
	}
	return message ? 0 : -ENOMEM;
}

void result_clear(struct result *result)
{
	differences_clear(&result->differences);
	comparison_clear(&result->comparison);
	strlist_clear(&result->warnings);
	for_each_side(side)
		series_clear(&result->series[side]);
	*result = (struct result){};
}

static bool has_change_towards(const struct comparison *comparison, double direction)
{
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];

		if (row->change != CHANGE_NONE && estimate_delta(&row->self) * direction > 0)
			return true;
	}
	return false;
}

bool result_saw_change(const struct result *result)
{
	const struct comparison *comparison = &result->comparison;

	return estimate_differs(&comparison->total) || has_change_towards(comparison, 1) ||
	       has_change_towards(comparison, -1);
}

bool result_rests_on_functions(const struct result *result)
{
	const struct estimate *changed = &result->comparison.changed;

	return !estimate_differs(&result->deciding->estimate) && estimate_differs(changed) &&
	       result->verdict ==
		       (estimate_delta(changed) > 0 ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT);
}

bool result_shows_row(const struct result *result, size_t index)
{
	const struct comparison *comparison = &result->comparison;
	const struct row *row = comparison->rows[index];
	double delta = estimate_delta(&row->self);
	size_t rank = delta > 0 ? index : comparison->nr_rows - 1 - index;

	if (row->change != CHANGE_NONE || row->calls_changed)
		return true;
	if (comparison->config.sampled && rank < MAX_LEADS && row_evidence(row) > LEAD_EVIDENCE &&
	    !has_change_towards(comparison, delta))
		return true;
	if (result->verdict == VERDICT_UNCHANGED || !delta || rank >= MAX_LEADS)
		return false;
	if ((result->verdict != VERDICT_INCONCLUSIVE || comparison->config.sampled) &&
	    (result->verdict != VERDICT_IMPROVEMENT) != (delta > 0))
		return false;
	return !has_change_towards(comparison, delta);
}

bool suite_verdict(const struct result *results, size_t count, enum diff_verdict *ret)
{
	bool judged = false, refused = false;

	*ret = VERDICT_UNCHANGED;
	for (const struct result *at = results; at < results + count; at++) {
		refused |= at->refusal && !at->skipped;
		judged |= !at->refusal;
		if (!at->refusal)
			*ret = max(*ret, at->verdict);
	}
	return *ret == VERDICT_REGRESSION || (judged && !refused);
}

enum diff_status suite_status(const struct result *results, size_t count)
{
	enum diff_status status = DIFF_COMPARED;
	bool any_pair = false, failed = false;

	for (size_t i = 0; i < count; i++) {
		any_pair |= !results[i].skipped;
		failed |= results[i].status == DIFF_FAILED;
		status = max(status, results[i].status);
	}
	/* One benchmark over its limit makes a commit bad, whatever another could not tell. */
	if (failed && status != DIFF_ABORT)
		return DIFF_FAILED;
	return any_pair ? status : DIFF_SKIP;
}
