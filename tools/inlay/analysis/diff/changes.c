// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/changes.h"

#include <errno.h>
#include <math.h>

#include "analysis/diff/moved_samples.h"
#include "trace/origin.h"
#include "util/stats.h"

/* However exact the clock, a function's change below this share of the total is not worth a row. */
#define LEAST_SHARE 0.001
/* A call with its prologue is some 30 instructions, and tracing it some 1,500. */
#define CALL_COST 0.02
/* Call counts this close are the same work. */
#define SAME_CALLS 0.05
#define FEW_CALLS 4
/* The drift is taken from the busiest functions: a quarter of them, but at least so many. */
#define DRIFT_ROWS 20

/* A function that is called as often on both sides. */
struct steady_row {
	double raw_time, difference;
};

static bool has_same_calls(const struct typical *typical)
{
	const double *calls = typical->calls;

	return fabs(calls[SIDE_NEW] - calls[SIDE_BASE]) <=
	       SAME_CALLS * fmax(calls[SIDE_BASE], calls[SIDE_NEW]);
}

static int order_busiest_first(const void *left, const void *right)
{
	const struct steady_row *a = left, *b = right;

	return compare(b->raw_time, a->raw_time) ?: compare(a->difference, b->difference);
}

/*
 * Two boots, or two builds, differ in ways that no run of either shows. But most functions have not
 * changed, so the usual difference among them measures that. The arrays have room for each row.
 */
static double measure_drift(const struct comparison *comparison, struct steady_row *steady,
			    double *shares)
{
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];
		double raw_time = noise_raw_time(&comparison->experiment, &row->typical);

		if (raw_time && row->typical.calls[SIDE_BASE] && has_same_calls(&row->typical))
			steady[count++] = (struct steady_row){ raw_time,
							       fabs(estimate_delta(&row->self)) };
	}
	if (count < DRIFT_ROWS)
		return 0;

	array_sort(steady, count, sizeof(*steady), order_busiest_first);
	count = max(count / 4, (size_t)DRIFT_ROWS);
	for (size_t i = 0; i < count; i++)
		shares[i] = steady[i].difference / steady[i].raw_time;
	return STATS_SIGMA_PER_MAD * stats_median(shares, count);
}

/* How many times as often NEW calls the usual function. @ratios has room for each row. */
static double measure_work(const struct comparison *comparison, double *ratios)
{
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const double *calls = comparison->rows[i]->typical.calls;

		if (calls[SIDE_BASE] && calls[SIDE_NEW])
			ratios[count++] = log(calls[SIDE_NEW] / calls[SIDE_BASE]);
	}
	return count ? exp(stats_median(ratios, count)) : 1;
}

static double least_change(const struct comparison *comparison)
{
	const double *total = comparison->total.value;

	return LEAST_SHARE * fmin(fabs(total[SIDE_BASE]), fabs(total[SIDE_NEW]));
}

/* A function is not slower merely for calling what it used to inline. */
static double outlining_cost(const struct comparison *comparison, const struct row *row)
{
	const double *charges = row->typical.charges;

	if (!row->includes)
		return 0;
	return fabs(charges[SIDE_NEW] - charges[SIDE_BASE]) * CALL_COST *
	       comparison->experiment.cost;
}

static enum change name_change(const struct comparison *comparison, const struct row *row)
{
	const struct presence *presence = &comparison->match.presence[row->identity->id];
	double delta = estimate_delta(&row->self);

	if (!estimate_differs(&row->self) || row->moved)
		return CHANGE_NONE;
	/* A function without samples may have run all the same. */
	if (comparison->config.sampled)
		return delta > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
	if (delta > 0)
		return presence->forms[SIDE_BASE] ? CHANGE_SLOWER : CHANGE_NEW;
	return presence->forms[SIDE_NEW] ? CHANGE_FASTER : CHANGE_REMOVED;
}

/* The change is the extra calls at the mean time of a call, plus the extra time in each. */
static enum cause name_cause(const struct row *row)
{
	const double *self = row->typical.self, *calls = row->typical.calls;
	double per_call, share;

	if (row->change == CHANGE_NONE)
		return row->calls_changed ? CAUSE_CALLS : CAUSE_UNKNOWN;
	if (!calls[SIDE_BASE] || !calls[SIDE_NEW])
		return calls[SIDE_BASE] || calls[SIDE_NEW] ? CAUSE_CALLS : CAUSE_UNKNOWN;

	per_call = (self[SIDE_BASE] / calls[SIDE_BASE] + self[SIDE_NEW] / calls[SIDE_NEW]) / 2;
	share = (calls[SIDE_NEW] - calls[SIDE_BASE]) * per_call / estimate_delta(&row->self);
	return share > 0.75 ? CAUSE_CALLS : share < 0.25 ? CAUSE_PER_CALL : CAUSE_BOTH;
}

/* A few calls more or less come with the timing: a flush, a refill, a tick. */
static bool calls_changed(const struct comparison *comparison, const struct typical *typical)
{
	double delta = fabs(typical->calls[SIDE_NEW] - typical->calls[SIDE_BASE]);
	double all = fmin(comparison->calls[SIDE_BASE], comparison->calls[SIDE_NEW]);
	double unit = 0; /* what one call counts for */

	for (size_t i = 0; i < experiment_size(&comparison->experiment); i++)
		unit = fmax(unit, 1 / comparison->divisors[i]);
	return !has_same_calls(typical) && delta > 2 * typical->calls_spread &&
	       delta > fmax(LEAST_SHARE * all, FEW_CALLS * unit);
}

static int order_rows(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;

	return compare(estimate_delta(&b->self), estimate_delta(&a->self)) ?:
		       compare(a->identity->id, b->identity->id);
}

/* The slower first and the faster last. Between them, a small function's sure rise beats a large one's noise. */
static int order_sampled_rows(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
	int a_side = (a->change == CHANGE_SLOWER) - (a->change == CHANGE_FASTER);
	int b_side = (b->change == CHANGE_SLOWER) - (b->change == CHANGE_FASTER);

	if (a_side != b_side)
		return compare(b_side, a_side);
	if (!a_side && row_evidence(a) != row_evidence(b))
		return compare(row_evidence(b), row_evidence(a));
	return order_rows(left, right);
}

static void sum_changed(struct comparison *comparison)
{
	struct sum sum = sum_start(&comparison->experiment);
	struct estimate *changed = &comparison->changed;
	double delta;

	for (size_t i = 0; i < comparison->nr_rows; i++) {
		if (comparison->rows[i]->change != CHANGE_NONE)
			sum_add(&sum, &comparison->experiment, comparison->rows[i]->runs);
	}
	*changed = sum_estimate(&sum, &comparison->experiment);
	delta = estimate_delta(changed);
	changed->value[SIDE_BASE] = comparison->total.value[SIDE_BASE];
	changed->value[SIDE_NEW] = changed->value[SIDE_BASE] + delta;
}

static int judge_rows(struct comparison *comparison)
{
	size_t room = comparison->nr_rows + 1;
	struct steady_row *steady __cleanup(memory_release) = calloc(room, sizeof(*steady));
	double *scratch __cleanup(memory_release) = calloc(room, sizeof(*scratch));
	bool sampled = comparison->config.sampled;
	double drift = 0;

	if (!steady || !scratch || (sampled && moved_samples_mark(comparison)))
		return -ENOMEM;
	if (!sampled) {
		drift = measure_drift(comparison, steady, scratch);
		comparison->work_ratio = measure_work(comparison, scratch);
	}
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		struct row *row = comparison->rows[i];
		double margin = noise_function_margin(&comparison->experiment, &row->typical, drift,
						      comparison->nr_rows);

		row->self.margin = fmax(margin + outlining_cost(comparison, row),
					least_change(comparison));
		row->change = name_change(comparison, row);
		row->calls_changed = calls_changed(comparison, &row->typical);
		row->cause = name_cause(row);
	}
	array_sort(comparison->rows, comparison->nr_rows, sizeof(*comparison->rows),
		   sampled ? order_sampled_rows : order_rows);
	if (sampled)
		sum_changed(comparison);
	return 0;
}

static int order_origins(const void *left, const void *right)
{
	const struct origin_change *a = left, *b = right;
	int order = compare(estimate_delta(&b->self), estimate_delta(&a->self));

	return order ? order : strcmp(a->name, b->name);
}

/* Sums the rows that have the origin of row @first, and strikes them from @names. */
static struct origin_change sum_origin(const struct comparison *comparison, const char **names,
				       size_t first)
{
	struct sum sum = sum_start(&comparison->experiment);
	struct origin_change origin = { names[first] };

	for (size_t i = first; i < comparison->nr_rows; i++) {
		if (names[i] != origin.name)
			continue;
		sum_add(&sum, &comparison->experiment, comparison->rows[i]->runs);
		origin.nr_functions++;
		names[i] = NULL;
	}
	origin.self = sum_estimate(&sum, &comparison->experiment);
	origin.self.margin = fmax(origin.self.margin, least_change(comparison));
	return origin;
}

int changes_judge(struct comparison *comparison)
{
	size_t nr_rows = comparison->nr_rows;
	const char **names __cleanup(memory_release) = calloc(nr_rows + 1, sizeof(*names));
	struct origin_change *origins = arena_alloc(&comparison->arena,
						    (nr_rows + 1) * sizeof(*origins));

	if (!names || !origins || judge_rows(comparison))
		return -ENOMEM;
	for (size_t i = 0; i < nr_rows; i++) {
		names[i] = function_origin(comparison->rows[i]->identity->function);
		if (!names[i])
			return -ENOMEM;
	}
	for (size_t i = 0; i < nr_rows; i++) {
		if (names[i])
			origins[comparison->nr_origins++] = sum_origin(comparison, names, i);
	}
	/* Samples are spread over many origins, of which one in twenty would pass its own noise. */
	for (size_t i = 0; comparison->config.sampled && i < comparison->nr_origins; i++)
		origins[i].self.margin *= noise_sigmas(comparison->nr_origins) / STATS_NORMAL_95;
	array_sort(origins, comparison->nr_origins, sizeof(*origins), order_origins);
	comparison->origins = origins;
	return 0;
}
