// SPDX-License-Identifier: GPL-2.0-only
/* A comparison for people: on a terminal, or as Markdown. */
#include <errno.h>
#include <math.h>

#include "output/diff/diff.h"
#include "output/diff/document.h"
#include "output/diff/words.h"

#define MAX_EXPLAINED 2
#define MAX_ORIGINS 4
#define MAX_DIFFERENCE_LINES 2
#define MAX_INLINING_LINES 5
#define MAX_INCLUDED 4
#define PATH_WIDTH 88

struct sheet {
	struct document *doc;
	const struct result *result;
	const struct comparison *comparison;
	enum metric_unit unit;
	uint64_t top;
	bool all;
};

static const char *name_of(const struct identity *identity)
{
	return identity->function->name;
}

static void write_drift(const struct sheet *sheet)
{
	static const char *const untouched[] = {
		[DRIFT_RULED_OUT] =
			"none, as the runs are too steady for the machine to be the cause",
		[DRIFT_UNKNOWN] = "not known, as too few functions have samples",
		[DRIFT_KEPT] = "not taken out",
	};
	const struct drift *drift = &sheet->comparison->drift;
	double percent = 100 * (drift->factor - 1);

	if (!drift_is_removed(drift))
		document_item(sheet->doc, 0, "drift: %s", untouched[drift->basis]);
	else if (drift->basis == DRIFT_OF_USER)
		document_item(
			sheet->doc, 0,
			"drift: %+.1f%% in user space, which is taken out; the kernel did not keep to that",
			percent);
	else if (drift_is_seen(drift))
		document_item(
			sheet->doc, 0,
			"drift: the whole machine was %s for NEW (%+.1f%%), which is taken out",
			percent > 0 ? "slower" : "faster", percent);
	else
		document_item(sheet->doc, 0,
			      "drift: %+.1f%% is taken out, which is within its noise of %.1f%%",
			      percent, 100 * drift->margin);
}

static void write_change(const struct sheet *sheet)
{
	const struct comparison *comparison = sheet->comparison;
	const struct estimate *changed = &comparison->changed;
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_rows; i++)
		count += comparison->rows[i]->change != CHANGE_NONE;
	if (comparison_work_differs(comparison))
		document_item(sheet->doc, 0, "change: the trace shows %.2f times as much work",
			      comparison->work_ratio);
	else if (count)
		document_item(
			sheet->doc, 0,
			"change: %zu function%s %s out, with %s of the total, give or take %s",
			count, plural(count), count == 1 ? "stands" : "stand",
			format_share(sheet->unit, changed, estimate_delta(changed)).text,
			format_noise(sheet->unit, changed).text);
	else if (result_saw_change(sheet->result))
		document_item(sheet->doc, 0,
			      "change: spread over functions of which none stands out");
	else
		document_item(sheet->doc, 0, "change: none beyond the noise");
}

static void write_verdict(const struct sheet *sheet)
{
	const struct result *result = sheet->result;
	const struct estimate *total = &result->deciding->estimate;
	enum metric_unit unit = result->deciding->metric.unit;
	double delta = estimate_delta(total);

	document_heading(sheet->doc, "%s%s%s", result->name ?: "", result->name ? ": " : "",
			 format_headline(result) ?: "");
	if (isinf(total->margin))
		document_item(sheet->doc, 0, "no confidence interval: that takes more runs");
	else if (result_rests_on_functions(result))
		document_item(sheet->doc, 0,
			      "the total alone is too noisy to show it: %s, give or take %s",
			      format_share(unit, total, delta).text,
			      format_noise(unit, total).text);
	else
		document_item(
			sheet->doc, 0,
			"95%% confidence interval %s to %s; the smallest change that could be seen is %s",
			format_share(unit, total, delta - total->margin).text,
			format_share(unit, total, delta + total->margin).text,
			format_noise(unit, total).text);
	if (sheet->comparison->config.sampled) {
		write_drift(sheet);
		write_change(sheet);
	}
	if (result->more_runs)
		document_item(sheet->doc, 0, "about %zu more run%s a side would decide it",
			      result->more_runs, plural(result->more_runs));
	else if (result->verdict == VERDICT_INCONCLUSIVE && sheet->comparison->config.sampled)
		document_item(
			sheet->doc, 0,
			"more runs like these would not decide it: record the sides in turns, on a quieter machine");

	for (const struct check *check = result->checks; check < result->checks + result->nr_checks;
	     check++) {
		const struct estimate *estimate = &check->estimate;

		unit = check->limit.function ? sheet->unit : result->deciding->metric.unit;
		document_item(sheet->doc, 0, "limit of %g%% on %s: %s, at %s", check->limit.percent,
			      check->limit.function ?: "the total", outcome_names[check->outcome],
			      format_share(unit, estimate, estimate_delta(estimate)).text);
	}
	/* On a terminal they have just appeared, on standard error. */
	for (size_t i = 0; sheet->doc->markdown && i < result->warnings.count; i++)
		document_item(sheet->doc, 0, "%s", result->warnings.items[i]);
}

static void add_measure(struct document *doc, const char *prefix, const char *name,
			const struct measure *measure)
{
	const struct estimate *estimate = &measure->estimate;
	enum metric_unit unit = measure->metric.unit;

	if (!estimate->value[SIDE_BASE] && !estimate->value[SIDE_NEW])
		return;
	document_cell(doc, "%s%s", prefix, name);
	for_each_side(side)
		document_cell(doc, "%s", format_amount(unit, estimate->value[side]).text);
	document_cell(doc, "%s", format_delta(unit, estimate_delta(estimate)).text);
	document_cell(doc, "%s", format_amount(unit, estimate->margin).text);
}

static void add_stacks(const struct sheet *sheet)
{
	const struct measure *stacks = &sheet->result->measures.stacks;
	const struct drift *drift = &sheet->comparison->drift;

	if (!sheet->comparison->config.sampled) {
		add_measure(sheet->doc, "",
			    sheet->result->series->subtracted ? "traced, less the tracer's cost" :
								"all stacks",
			    stacks);
		return;
	}
	add_measure(sheet->doc, "", "as sampled",
		    &(struct measure){ stacks->metric, drift->as_sampled });
	if (drift_is_removed(drift))
		add_measure(sheet->doc, "", "without drift", stacks);
}

static void write_measures(const struct sheet *sheet)
{
	const struct measures *measures = &sheet->result->measures;
	const struct series *pair = sheet->result->series;
	struct document *doc = sheet->doc;

	document_cell(doc, "%s of %zu and %zu run%s",
		      sheet->comparison->config.sampled ? "Typical" : "Median",
		      pair[SIDE_BASE].nr_runs, pair[SIDE_NEW].nr_runs,
		      plural(pair[SIDE_NEW].nr_runs));
	document_cells(doc, "Base|New|Change|Noise");
	for (size_t i = 0; i < measures->nr_untraced; i++) {
		const struct measure *measure = &measures->untraced[i];

		if (sheet->all || measure == sheet->result->deciding ||
		    estimate_differs(&measure->estimate))
			add_measure(doc, "untraced ", measure->metric.name, measure);
	}
	add_stacks(sheet);
	add_measure(doc, "", measures->irqs.metric.name, &measures->irqs);
	add_measure(doc, "", measures->sleep.metric.name, &measures->sleep);
	if (pair->subtracted) {
		document_cell(doc, "the tracer's cost for each call");
		for_each_side(side)
			document_cell(doc, "%.0f ns",
				      pair[side].cost.inner_ns + pair[side].cost.outer_ns);
		document_cell(doc, "%s", "");
		document_cell(doc, "%s", format_ns(sheet->comparison->experiment.cost_error).text);
	}
	document_table(doc, "lrrrr");
}

static const char *describe_change(const struct row *row)
{
	bool more = row->typical.calls[SIDE_NEW] > row->typical.calls[SIDE_BASE];
	bool slower = row->change == CHANGE_SLOWER;

	if (row->change == CHANGE_NEW || row->change == CHANGE_REMOVED)
		return change_names[row->change];
	if (row->cause == CAUSE_CALLS)
		return more ? "called more often" : "called less often";
	if (row->moved && estimate_differs(&row->self))
		return "moved by the compiler";
	if (row->change == CHANGE_NONE)
		return "within the noise";
	if (row->cause == CAUSE_PER_CALL)
		return slower ? "slower per call" : "faster per call";
	if (row->cause == CAUSE_BOTH)
		return slower ? "slower, more calls" : "faster, fewer calls";
	return change_names[row->change];
}

static void add_row(const struct sheet *sheet, const struct row *row)
{
	const struct function *function = row->identity->function;
	const double *total = sheet->comparison->totals[row->identity->id];
	const double *calls = row->typical.calls;
	const char *place = row->identity->shares_name ? function->file ?: function->module : NULL;
	struct document *doc = sheet->doc;

	document_cell(doc, "%s%s%s%s%s", function->name, place ? " <" : "", place ?: "",
		      place ? ">" : "", row->includes ? " +" : "");
	document_cell(doc, "%s", format_delta(sheet->unit, estimate_delta(&row->self)).text);
	document_cell(doc, "%s", format_amount(sheet->unit, row->self.margin).text);
	document_cell(doc, "%s", format_amount(sheet->unit, row->self.value[SIDE_BASE]).text);
	document_cell(doc, "%s",
		      format_delta(sheet->unit, total[SIDE_NEW] - total[SIDE_BASE]).text);
	if (sheet->comparison->config.sampled && !calls[SIDE_BASE] && !calls[SIDE_NEW])
		document_cell(doc, "%s", "");
	else
		document_cell(doc, "%s -> %s", format_amount(UNIT_CALLS, calls[SIDE_BASE]).text,
			      format_amount(UNIT_CALLS, calls[SIDE_NEW]).text);
	document_cell(doc, "%s", describe_change(row));
}

/* Keeps the @top largest changes, in either direction. @rows stay in order. */
static size_t keep_largest(const struct row **rows, size_t count, uint64_t top)
{
	size_t first = 0, last = 0;

	if (count <= top)
		return count;
	while (first + last < top) {
		if (estimate_delta(&rows[first]->self) >=
		    -estimate_delta(&rows[count - 1 - last]->self))
			first++;
		else
			last++;
	}
	memmove(rows + first, rows + count - last, last * sizeof(*rows));
	return top;
}

static bool has_calls(const struct comparison *comparison)
{
	return comparison->config.sampled ? comparison->calls[SIDE_BASE] > 0 :
					    !comparison->config.metric.sampled;
}

static void write_rows(const struct sheet *sheet, const struct row **rows, size_t count,
		       size_t nr_hidden)
{
	double rest = estimate_delta(&sheet->comparison->total);
	struct document *doc = sheet->doc;

	document_cells(doc, "Function|Self|Noise|Was|Total|Calls|Change");
	for (size_t i = 0; i < count; i++) {
		add_row(sheet, rows[i]);
		rest -= estimate_delta(&rows[i]->self);
	}
	if (count < sheet->comparison->nr_rows) {
		document_cell(doc, "(the other %zu)", sheet->comparison->nr_rows - count);
		document_cell(doc, "%s", format_delta(sheet->unit, rest).text);
		document_cells(doc, "|||");
		if (nr_hidden)
			document_cell(doc, "%zu changed", nr_hidden);
		else
			document_cell(doc, "within the noise");
	}
	document_table(doc, has_calls(sheet->comparison) ? "lrrrrrl" : "lrrrr-l");
}

/* The callers of @node, as many of the nearest as fit. */
static void write_callers(struct writer *out, const struct match_node *node, size_t room)
{
	const struct match_node *parent = node->parent;
	size_t width = strlen(name_of(parent->identity)) + 3;

	if (!parent->parent)
		return;
	if (width > room) {
		writer_str(out, "... > ");
		return;
	}
	write_callers(out, parent, room - width);
	writer_printf(out, "%s > ", name_of(parent->identity));
}

static void write_code(struct writer *out, const struct identity *identity)
{
	static const char *const changes[] = { "", "the same instructions, ",
					       "different instructions, " };
	struct code_layout base = identity_layout(identity, SIDE_BASE);
	struct code_layout new = identity_layout(identity, SIDE_NEW);

	if (!base.size || !new.size)
		return;
	writer_printf(out, "%s%llu -> %llu bytes, aligned to %u -> %u",
		      changes[identity_code_change(identity)], (unsigned long long)base.size,
		      (unsigned long long)new.size, base.alignment, new.alignment);
}

static void write_included(struct writer *out, const struct row *row, bool all)
{
	size_t count = 0;

	for (const struct included *at = row->includes; at; at = at->next, count++) {
		if (all || count < MAX_INCLUDED)
			writer_printf(out, "%s%s", count ? ", " : "", name_of(at->identity));
	}
	if (!all && count > MAX_INCLUDED)
		writer_printf(out, " and %zu more", count - MAX_INCLUDED);
}

/* A sampled function may be inlined, or not traced. Its caller's calls are the next best thing. */
static void explain_calls(const struct sheet *sheet, const struct row *row)
{
	for (const struct match_node *at = row->path; at->parent; at = at->parent) {
		const struct row *caller = sheet->comparison->row_of[at->identity->id];
		const double *calls = caller ? caller->typical.calls : NULL;

		if (!calls || (!calls[SIDE_BASE] && !calls[SIDE_NEW]))
			continue;
		if (caller != row)
			document_item(sheet->doc, 1,
				      "the nearest traced caller, %s, has %s -> %s calls",
				      name_of(at->identity),
				      format_amount(UNIT_CALLS, calls[SIDE_BASE]).text,
				      format_amount(UNIT_CALLS, calls[SIDE_NEW]).text);
		return;
	}
}

static void explain_row(const struct sheet *sheet, const struct row *row)
{
	struct writer text __cleanup(writer_clear) = {};
	const char *name = name_of(row->identity), *file = row->identity->function->file;

	write_code(&text, row->identity);
	document_item(sheet->doc, 0, "%s%s%s%s%s", name, file ? " in " : "", file ?: "",
		      text.len ? ": " : "", writer_string(&text) ?: "");

	text.len = 0;
	write_callers(&text, row->path, PATH_WIDTH - min(strlen(name) + 20, (size_t)PATH_WIDTH));
	document_item(sheet->doc, 1, "%s by way of %s%s",
		      format_delta(sheet->unit, row->path_delta).text, writer_string(&text) ?: "",
		      name);
	if (sheet->comparison->config.sampled)
		explain_calls(sheet, row);

	text.len = 0;
	write_included(&text, row, sheet->all);
	if (text.len)
		document_item(sheet->doc, 1, "+ includes %s", writer_string(&text) ?: "");
}

static void explain_rows(const struct sheet *sheet, const struct row **rows, size_t count)
{
	bool has_included = false;

	for (size_t i = 0; i < count; i++)
		has_included |= rows[i]->includes != NULL;
	count = keep_largest(rows, count, sheet->all ? count : MAX_EXPLAINED);
	for (size_t i = 0; i < count; i++) {
		if (rows[i]->change != CHANGE_NONE)
			explain_row(sheet, rows[i]);
	}
	if (has_included)
		document_item(
			sheet->doc, 0,
			"+ marks a function together with those that one side inlines into it");
}

static int write_functions(const struct sheet *sheet)
{
	const struct comparison *comparison = sheet->comparison;
	const struct row **rows __cleanup(memory_release) = calloc(comparison->nr_rows + 1,
								   sizeof(*rows));
	size_t count = 0, nr_hidden = 0;

	if (!rows)
		return -ENOMEM;
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		if (sheet->all || result_shows_row(sheet->result, i))
			rows[count++] = comparison->rows[i];
		nr_hidden += comparison->rows[i]->change != CHANGE_NONE;
	}
	if (!count) {
		document_item(sheet->doc, 0, "no function changed by more than its noise");
		return 0;
	}
	count = keep_largest(rows, count, sheet->all ? count : sheet->top);
	for (size_t i = 0; i < count; i++)
		nr_hidden -= rows[i]->change != CHANGE_NONE;
	write_rows(sheet, rows, count, nr_hidden);
	explain_rows(sheet, rows, count);
	return 0;
}

static void write_origins(const struct sheet *sheet)
{
	const struct comparison *comparison = sheet->comparison;
	struct writer text __cleanup(writer_clear) = {};
	size_t first = 0, end = comparison->nr_origins, count = 0;

	/* The largest changes are at both ends. One origin alone only repeats the total. */
	while (comparison->nr_origins > 1 && first < end && (sheet->all || count < MAX_ORIGINS)) {
		bool from_front = estimate_delta(&comparison->origins[first].self) >=
				  -estimate_delta(&comparison->origins[end - 1].self);
		const struct origin_change *origin =
			&comparison->origins[from_front ? first++ : --end];

		if (estimate_differs(&origin->self))
			writer_printf(
				&text, "%s%s %s", count++ ? ", " : "", origin->name,
				format_delta(sheet->unit, estimate_delta(&origin->self)).text);
	}
	if (count)
		document_item(sheet->doc, 0, "by origin: %s", writer_string(&text) ?: "");
}

static int write_inlining(const struct sheet *sheet)
{
	static const char *const leads[] = { "no longer inlined:", "now inlined:",
					     "inlined in other places:" };
	const struct differences *differences = &sheet->result->differences;

	for (enum inlining_change kind = 0; kind < ARRAY_SIZE(leads); kind++) {
		struct strlist names __cleanup(strlist_clear) = {};

		for (size_t i = 0; i < differences->nr_inlining; i++) {
			if (differences->inlining[i].change == kind &&
			    strlist_add(&names, name_of(differences->inlining[i].identity)))
				return -ENOMEM;
		}
		document_words(sheet->doc, leads[kind], &names,
			       sheet->all ? 0 : MAX_INLINING_LINES);
	}
	return 0;
}

static void write_differences(const struct sheet *sheet)
{
	const struct differences *differences = &sheet->result->differences;

	for (const struct difference *at = differences->items;
	     at < differences->items + differences->count; at++) {
		for_each_side(side) {
			char lead[96], scope[48] = "";

			if (at->nr_functions)
				snprintf(scope, sizeof(scope), " (%zu function%s)",
					 at->nr_functions, plural(at->nr_functions));
			snprintf(lead, sizeof(lead), "%s, only in %s%s:", at->label,
				 side_name(side), scope);
			document_words(sheet->doc, lead, &at->only[side],
				       sheet->all ? 0 : MAX_DIFFERENCE_LINES);
		}
	}
}

static int write_result(const struct sheet *sheet)
{
	int err;

	write_verdict(sheet);
	write_measures(sheet);
	err = write_functions(sheet);
	document_gap(sheet->doc);
	write_origins(sheet);
	write_differences(sheet);
	return err ? err : write_inlining(sheet);
}

static void write_overview(struct document *doc, const struct diff_report *report)
{
	document_cells(doc, "Benchmark|Verdict|Change|Noise|Note");
	for (const struct result *at = report->results; at < report->results + report->count;
	     at++) {
		struct quantity change = { "" }, noise = { "" };

		if (!at->refusal) {
			const struct estimate *total = &at->deciding->estimate;

			change = format_share(at->deciding->metric.unit, total,
					      estimate_delta(total));
			noise = format_noise(at->deciding->metric.unit, total);
		}
		document_cell(doc, "%s", at->name);
		document_cell(doc, "%s", result_word(at) ?: "none");
		document_cell(doc, "%s", change.text);
		document_cell(doc, "%s", noise.text);
		document_cell(doc, "%s",
			      at->status == DIFF_FAILED ? "over a limit" :
			      at->refusal		?:
							  "");
	}
	document_table(doc, "llrrl");
}

int diff_write_table(struct writer *out, const struct diff_report *report, bool markdown)
{
	struct document doc __cleanup(document_clear) = { out, markdown };
	bool is_suite = report->results->name;
	int err = 0;

	if (is_suite)
		write_overview(&doc, report);
	for (size_t i = 0; i < report->count && !err; i++) {
		const struct result *result = &report->results[i];
		struct sheet sheet = {
			.doc = &doc,
			.result = result,
			.comparison = &result->comparison,
			.unit = result->comparison.config.metric.unit,
			.top = report->top,
			.all = report->all,
		};

		if (!result->refusal &&
		    (!is_suite || report->all || result->verdict != VERDICT_UNCHANGED))
			err = write_result(&sheet);
	}
	return err;
}
