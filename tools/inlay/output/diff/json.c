// SPDX-License-Identifier: GPL-2.0-only
/* A comparison for programs. Fields may be added; none is ever renamed. */
#include <errno.h>
#include <math.h>

#include "output/diff/diff.h"
#include "output/diff/words.h"
#include "util/text/json.h"

#define FORMAT_VERSION 1

static const char *const side_keys[] = { "base", "new" };
static const char *const unit_names[] = { "ns", "samples", "calls", "events" };

/* Whole numbers stay integers, and no zero gets a sign. */
static void write_number(struct json *json, const char *key, double value)
{
	value = round(value * 1000) / 1000;
	json_real(json, key, value ?: 0, value == round(value) ? 0 : 3);
}

static void write_strings(struct json *json, const char *key, const struct strlist *list)
{
	json_begin_array(json, key);
	for (size_t i = 0; i < list->count; i++)
		json_string(json, NULL, list->items[i]);
	json_end_array(json);
}

static void write_estimate(struct json *json, const struct estimate *estimate)
{
	for_each_side(side)
		write_number(json, side_keys[side], estimate->value[side]);
	write_number(json, "delta", estimate_delta(estimate));
	write_number(json, "noise", estimate->margin);
	write_number(json, "delta_percent", percent_of_base(estimate, estimate_delta(estimate)));
}

static void write_measure(struct json *json, const char *key, const struct measure *measure)
{
	const struct estimate *estimate = &measure->estimate;

	json_begin_object(json, key);
	json_string(json, "metric", measure->metric.name);
	json_string(json, "unit", unit_names[measure->metric.unit]);
	write_estimate(json, estimate);
	json_begin_array(json, "confidence_interval");
	write_number(json, NULL, estimate_delta(estimate) - estimate->margin);
	write_number(json, NULL, estimate_delta(estimate) + estimate->margin);
	json_end_array(json);
	json_end_object(json);
}

static void write_side(struct json *json, const struct result *result, enum diff_side side)
{
	const struct series *series = &result->series[side];

	json_begin_object(json, side_keys[side]);
	json_string(json, "path", series->path);
	json_uint(json, "runs", series->nr_runs);
	write_strings(json, "copies", &series->copies);
	write_number(json, "total_ns", result->comparison.total.value[side]);
	write_number(json, "calls", result->comparison.calls[side]);
	json_uint(json, "samples", series_nr_samples(series));
	write_number(json, "irq_ns", result->measures.irqs.estimate.value[side]);
	write_number(json, "sleep_ns", result->measures.sleep.estimate.value[side]);
	write_number(json, "unmatched_ns", result->comparison.unmatched[side]);
	if (series->subtracted) {
		json_begin_object(json, "overhead");
		write_number(json, "inner_ns", series->cost.inner_ns);
		write_number(json, "outer_ns", series->cost.outer_ns);
		write_number(json, "error_ns", series->cost.error_ns);
		json_end_object(json);
	} else {
		json_null(json, "overhead");
	}
	json_end_object(json);
}

static void write_identity(struct json *json, const struct identity *identity)
{
	json_string(json, "name", identity->function->name);
	if (identity->function->file)
		json_string(json, "file", identity->function->file);
	if (identity->function->module)
		json_string(json, "module", identity->function->module);
}

static void write_row_side(struct json *json, const struct comparison *comparison,
			   const struct row *row, enum diff_side side)
{
	struct code_layout layout = identity_layout(row->identity, side);

	json_begin_object(json, side_keys[side]);
	write_number(json, "self_ns", row->self.value[side]);
	write_number(json, "spread_ns", row->typical.spread[side]);
	write_number(json, "total_ns", comparison->totals[row->identity->id][side]);
	write_number(json, "calls", row->typical.calls[side]);
	if (layout.size) {
		json_uint(json, "size", layout.size);
		json_uint(json, "alignment", layout.alignment);
	}
	json_end_object(json);
}

static int write_path(struct json *json, const struct match_node *node)
{
	const char **names __cleanup(memory_release) = calloc(node->depth, sizeof(*names));
	struct strlist path = { names, node->depth };

	if (!names)
		return -ENOMEM;
	for (; node->parent; node = node->parent)
		names[node->depth - 1] = node->identity->function->name;
	write_strings(json, "path", &path);
	return 0;
}

static int write_row(struct json *json, const struct comparison *comparison, const struct row *row)
{
	static const char *const causes[] = { NULL, "per_call", "calls", "both" };
	static const char *const code_changes[] = { NULL, "same", "different" };
	const double *total = comparison->totals[row->identity->id];
	int err;

	json_begin_object(json, NULL);
	write_identity(json, row->identity);
	json_string(json, "change", change_names[row->change]);
	write_number(json, "self_delta_ns", estimate_delta(&row->self));
	write_number(json, "noise_ns", row->self.margin);
	write_number(json, "total_delta_ns", total[SIDE_NEW] - total[SIDE_BASE]);
	write_number(json, "calls_delta",
		     row->typical.calls[SIDE_NEW] - row->typical.calls[SIDE_BASE]);
	json_string(json, "cause", causes[row->cause]);
	json_string(json, "code", code_changes[identity_code_change(row->identity)]);
	for_each_side(side)
		write_row_side(json, comparison, row, side);
	json_begin_array(json, "includes");
	for (const struct included *at = row->includes; at; at = at->next)
		json_string(json, NULL, at->identity->function->name);
	json_end_array(json);
	err = write_path(json, row->path);
	write_number(json, "path_delta_ns", row->path_delta);
	json_end_object(json);
	return err;
}

static int write_functions(struct json *json, const struct result *result, bool all)
{
	const struct comparison *comparison = &result->comparison;
	double rest = estimate_delta(&comparison->total);
	int err = 0;

	json_begin_array(json, "functions");
	for (size_t i = 0; i < comparison->nr_rows && !err; i++) {
		if (!all && !result_shows_row(result, i))
			continue;
		err = write_row(json, comparison, comparison->rows[i]);
		rest -= estimate_delta(&comparison->rows[i]->self);
	}
	json_end_array(json);
	write_number(json, "rest_delta_ns", rest);
	return err;
}

static void write_origins(struct json *json, const struct comparison *comparison)
{
	json_begin_array(json, "origins");
	for (size_t i = 0; i < comparison->nr_origins; i++) {
		const struct origin_change *origin = &comparison->origins[i];

		json_begin_object(json, NULL);
		json_string(json, "name", origin->name);
		json_uint(json, "functions", origin->nr_functions);
		write_number(json, "self_delta_ns", estimate_delta(&origin->self));
		write_number(json, "noise_ns", origin->self.margin);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_differences(struct json *json, const struct differences *differences)
{
	static const char *const forms[] = { "mixed", "inlined", "outlined", "mixed" };

	json_begin_array(json, "inlining");
	for (size_t i = 0; i < differences->nr_inlining; i++) {
		json_begin_object(json, NULL);
		write_identity(json, differences->inlining[i].identity);
		for_each_side(side)
			json_string(json, side_keys[side],
				    forms[differences->inlining[i].forms[side]]);
		json_end_object(json);
	}
	json_end_array(json);

	json_begin_array(json, "differences");
	for (const struct difference *at = differences->items;
	     at < differences->items + differences->count; at++) {
		json_begin_object(json, NULL);
		json_string(json, "what", at->key);
		for_each_side(side)
			write_strings(json, side_keys[side], &at->only[side]);
		if (at->nr_functions)
			json_uint(json, "functions", at->nr_functions);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_drift(struct json *json, const struct result *result)
{
	static const char *const bases[] = { "rest", "user", "ruled_out", "unknown", "kept" };
	const struct drift *drift = &result->comparison.drift;

	if (!result->comparison.config.sampled) {
		json_null(json, "drift");
		return;
	}
	json_begin_object(json, "drift");
	json_string(json, "saw", drift_finding(result));
	json_string(json, "basis", bases[drift->basis]);
	write_number(json, "percent", 100 * (drift->factor - 1));
	write_number(json, "noise_percent", 100 * drift->margin);
	write_number(json, "unevenness_percent", 100 * result->comparison.samples.unevenness);
	json_begin_object(json, "as_sampled");
	write_estimate(json, &drift->as_sampled);
	json_end_object(json);
	json_end_object(json);
}

static void write_totals(struct json *json, const struct result *result)
{
	const struct comparison *comparison = &result->comparison;

	json_string(json, "unit", unit_names[comparison->config.metric.unit]);
	json_string(json, "normalized_by", comparison->config.normalize);
	for_each_side(side)
		write_side(json, result, side);
	write_number(json, "total_delta_ns", estimate_delta(&comparison->total));
	write_number(json, "total_noise_ns", comparison->total.margin);
	write_number(json, "work_ratio", comparison->work_ratio);
	write_measure(json, "judged_by", result->deciding);
	write_drift(json, result);
	if (result->more_runs)
		json_uint(json, "more_runs", result->more_runs);
	else
		json_null(json, "more_runs");

	json_begin_array(json, "untraced");
	for (size_t i = 0; i < result->measures.nr_untraced; i++)
		write_measure(json, NULL, &result->measures.untraced[i]);
	json_end_array(json);

	json_begin_array(json, "limits");
	for (const struct check *at = result->checks; at < result->checks + result->nr_checks;
	     at++) {
		json_begin_object(json, NULL);
		json_string(json, "function", at->limit.function);
		write_number(json, "percent", at->limit.percent);
		json_string(json, "outcome", outcome_names[at->outcome]);
		write_estimate(json, &at->estimate);
		json_end_object(json);
	}
	json_end_array(json);
}

static int write_result(struct json *json, const struct result *result, bool all)
{
	int err;

	json_string(json, "verdict", result_word(result));
	write_strings(json, "warnings", &result->warnings);
	if (result->refusal) {
		json_string(json, "reason", result->refusal);
		return 0;
	}
	write_totals(json, result);
	err = write_functions(json, result, all);
	write_origins(json, &result->comparison);
	write_differences(json, &result->differences);
	return err;
}

int diff_write_json(struct writer *out, const struct diff_report *report)
{
	bool is_suite = report->results->name;
	enum diff_verdict verdict;
	struct json json = { out, is_suite ? 4 : 2 };
	int err = 0;

	json_begin_object(&json, NULL);
	json_int(&json, "version", FORMAT_VERSION);
	if (is_suite) {
		json_string(&json, "verdict",
			    suite_verdict(report->results, report->count, &verdict) ?
				    verdict_names[verdict] :
				    NULL);
		json_begin_array(&json, "benchmarks");
		for (size_t i = 0; i < report->count && !err; i++) {
			json_begin_object(&json, NULL);
			json_string(&json, "name", report->results[i].name);
			err = write_result(&json, &report->results[i], report->all);
			json_end_object(&json);
		}
		json_end_array(&json);
	} else {
		err = write_result(&json, report->results, report->all);
	}
	json_end_object(&json);
	return err;
}
