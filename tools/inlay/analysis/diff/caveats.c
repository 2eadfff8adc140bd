// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/caveats.h"

#include <errno.h>
#include <inttypes.h>

#include "trace/facts.h"
#include "util/clock.h"
#include "util/io/writer.h"
#include "util/text/units.h"

#define FEWEST_GATED_RUNS 3
/* Samples are not lost evenly, so beyond this share the rest may mislead. */
#define MOST_MISSING 0.01
/* Sides whose shares of unresolved samples lie further apart name their functions differently. */
#define MOST_UNRESOLVED_GAP 0.05
/* Runs whose samples cover less of their time on the CPU were held up too much to be typical. */
#define LEAST_COVERAGE 0.5
/* A call's two records, with arguments and a return value, and some room to spare. */
#define BYTES_PER_CALL 160

/* Refuses @side for what @why says, if anything, and empties that. With @force it only warns. */
static int refuse(struct result *result, enum diff_side side, struct writer *why, bool force)
{
	bool is_empty = !why->len;

	if (!writer_string(why))
		return -ENOMEM;
	why->len = 0;
	if (is_empty)
		return 0;
	if (force)
		return result_warn(result, "%s", why->data);
	return result_refuse(result, side, "%s (--force compares anyway)", why->data);
}

static const char *failed_status(const struct diff_run *run)
{
	static const char *const keys[] = { FACT_EXIT_STATUS, FACT_UNTRACED_EXIT_STATUS };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const char *status = trace_info_fact(&run->info, keys[i]);

		if (status && strcmp(status, "0") != 0)
			return status;
	}
	return NULL;
}

/* Each way to record has its own name for the size of the buffer. */
static void describe_loss(struct writer *why, const struct diff_run *run)
{
	uint64_t nr_lost = max(run->stats.nr_lost, run->info.nr_unmarked_lost);
	uint64_t bytes = (run->stats.nr_entries + nr_lost) * BYTES_PER_CALL;

	writer_printf(why, "%s lost events: ", run->path);
	if (run->info.format == FORMAT_TEXT)
		writer_str(why, "trace it again with a larger buffer_size_kb");
	else if (!trace_info_fact(&run->info, FACT_INLAY_VERSION))
		writer_str(why, "record it again with a larger buffer, as by trace-cmd record -b");
	else
		writer_printf(why,
			      "make it again with inlay record -m %lluM or more, or trace less",
			      (unsigned long long)(bytes >> 20) + 1);
}

static bool lacks_samples(const struct diff_run *run)
{
	const struct sampling *sampling = &run->info.sampling;
	double missing = (double)sampling->nr_lost +
			 (double)sampling->throttled_ns * (double)sampling->hz / NSEC_PER_SEC;

	return run->sample_stats.nr_read &&
	       missing > MOST_MISSING * (double)run->sample_stats.nr_read;
}

/* Says what is wrong with @run, if anything is. */
static void describe_fault(struct writer *why, const struct series pair[NR_SIDES],
			   enum diff_side side, const struct diff_run *run)
{
	const struct diff_run *first = pair[side].runs, *other = pair[other_side(side)].runs;
	const char *stopped = trace_info_fact(&run->info, FACT_STOPPED), *path = run->path;
	const struct trace_info *info = &run->info;

	/* What befell the trace is no fault of the samples beside it. */
	if (run->sample_stats.nr_read && !(info->content & TRACE_SAMPLES_ONLY))
		stopped = NULL;
	if (lacks_samples(run))
		writer_printf(
			why,
			"%s lost samples, or was throttled: record it again with a larger -m, "
			"or a lower rate for --sample",
			path);
	else if (!run->sample_stats.nr_read && run_lost_events(run))
		describe_loss(why, run);
	else if (run->stats.nr_omissions)
		writer_printf(why, "%s has lines left out", path);
	else if (info->is_cut)
		writer_printf(why,
			      "%s is cut in the middle of a line, so a part of the run is missing",
			      path);
	else if (stopped)
		writer_printf(why, "%s ended before its workload did: %s", path, stopped);
	else if (failed_status(run))
		writer_printf(why, "the workload of %s failed with status %s", path,
			      failed_status(run));
	else if (info->format == FORMAT_PART)
		writer_printf(why, "%s is an unfinished recording", path);
	else if (!run->sample_stats.nr_read &&
		 info->content & ~other->info.content & TRACE_EXITS_ONLY)
		writer_printf(why,
			      "%s has exits only, unlike %s: trace both with one tracing_thresh",
			      path, side_name(other_side(side)));
	else if (first->info.build_id && info->build_id && first->info.build_id != info->build_id)
		writer_printf(why, "%s is of another kernel than %s", path, first->path);
}

/* The shortest of the runs that end alike, if most of the runs do. */
static const struct diff_run *find_usual_run(const struct series *series)
{
	for (const struct diff_run *run = series->runs; run < series->runs + series->nr_runs;
	     run++) {
		const struct diff_run *shortest = run;
		size_t count = 0;

		for (const struct diff_run *at = run; at < series->runs + series->nr_runs; at++) {
			if (at->digest.ending != run->digest.ending)
				continue;
			count++;
			if (at->digest.nr_calls < shortest->digest.nr_calls)
				shortest = at;
		}
		if (2 * count > series->nr_runs)
			return shortest;
	}
	return NULL;
}

/* A trace ends where its workload exits or tracing is turned off, however much it did before. */
static bool ends_early(const struct diff_run *run, const struct diff_run *usual)
{
	return usual && usual->info.format == FORMAT_TEXT && run->info.format == FORMAT_TEXT &&
	       run->digest.nr_calls && run->digest.ending != usual->digest.ending &&
	       (double)run->digest.nr_calls * SAME_WORK < (double)usual->digest.nr_calls;
}

/* Names the first run that may be cut short, if there is one. */
static void describe_cut(struct writer *why, const struct series pair[NR_SIDES],
			 enum diff_side side)
{
	const struct diff_run *usual = pair[side].nr_runs > 1 ? find_usual_run(&pair[side]) : NULL;

	/* Runs that end alike are whole. Without such runs, the other side shows how a run ends. */
	usual = usual ?: find_usual_run(&pair[other_side(side)]);
	for (size_t i = 0; i < pair[side].nr_runs && !why->len; i++) {
		const struct diff_run *run = &pair[side].runs[i];
		const char *ending = run->digest.ending;

		if (run->digest.lacks_newline)
			writer_printf(why,
				      "%s may be cut inside its last count: "
				      "if it is whole, end it with a newline",
				      run->path);
		else if (ends_early(run, usual))
			writer_printf(why,
				      "%s may be cut short: it ends %s%s after %" PRIu64
				      " calls, and %s ends elsewhere after %" PRIu64,
				      run->path, ending ? "at " : "between calls", ending ?: "",
				      run->digest.nr_calls, usual->path, usual->digest.nr_calls);
	}
}

/* If its functions were merely no longer inlined, they would be there as calls. */
static bool lacks_inline_frames(const struct result *result, enum diff_side side)
{
	const struct stack_match *match = &result->comparison.match;
	size_t nr_missing = 0, nr_present = 0;

	for (size_t i = 0; i < match->nr_nodes; i++) {
		if (match->nodes[i]->kinds[side] & BIT(FRAME_INLINE))
			return false;
	}
	for (size_t id = 0; id < match->identities.count; id++) {
		const uint8_t *forms = match->presence[id].forms;

		if (forms[other_side(side)] & FORM_INLINED)
			*(forms[side] ? &nr_present : &nr_missing) += 1;
	}
	return !result->series[side].resolved && nr_missing > nr_present;
}

static bool has_callers(const struct result *result, enum diff_side side)
{
	const struct stack_match *match = &result->comparison.match;

	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		if (node->kinds[side] & BIT(FRAME_TRACED) &&
		    node->parent->kinds[side] & ~BIT(FRAME_MARKER))
			return true;
	}
	return false;
}

static double unresolved_share(const struct series *series)
{
	uint64_t count = 0;

	for (size_t i = 0; i < series->nr_runs; i++)
		count += series->runs[i].sample_stats.nr_unresolved;
	return (double)count / (double)max(series_nr_samples(series), (uint64_t)1);
}

/* The same samples, if they are printed in two ways, fall to different functions. */
static int check_stacks(struct result *result, enum diff_side side, bool force)
{
	const struct series *own = &result->series[side],
			    *other = &result->series[other_side(side)];
	bool is_text = own->runs->info.sampling.is_foreign || other->runs->info.sampling.is_foreign;
	struct writer why __cleanup(writer_clear) = {};

	if (!has_callers(result, side) && has_callers(result, other_side(side))) {
		writer_printf(&why,
			      "only %s has call stacks: sample both sides with perf record -g",
			      side_name(other_side(side)));
		return refuse(result, side, &why, force);
	}
	if (unresolved_share(own) - unresolved_share(other) > MOST_UNRESOLVED_GAP)
		writer_printf(
			&why,
			"%.0f%% of the samples of %s are unresolved, but %.0f%% of %s, so their functions may "
			"not match: print both sides alike, and give both their modules",
			100 * unresolved_share(own), side_name(side), 100 * unresolved_share(other),
			side_name(other_side(side)));
	/* Recordings are resolved alike, so there the work has more likely moved into a module. */
	return refuse(result, side, &why, force || !is_text);
}

static int check_side(struct result *result, const struct result_config *config,
		      enum diff_side side)
{
	const struct series *series = &result->series[side];
	struct writer why __cleanup(writer_clear) = {};

	for (size_t i = 0; i < series->nr_runs; i++) {
		describe_fault(&why, result->series, side, &series->runs[i]);
		if (refuse(result, side, &why, config->force))
			return -ENOMEM;
	}
	if (!result->refusal)
		describe_cut(&why, result->series, side);
	/* The signs of a cut prove nothing, so they stand only in the way of a limit. */
	if (refuse(result, side, &why, config->force || !config->gate->count))
		return -ENOMEM;

	if (lacks_inline_frames(result, side))
		writer_printf(&why,
			      "only %s has inlined frames: give %s its vmlinux, or use --no-inline",
			      side_name(other_side(side)), side_name(side));
	if (refuse(result, side, &why, config->force))
		return -ENOMEM;

	if (result->comparison.config.sampled && !result->refusal &&
	    check_stacks(result, side, config->force))
		return -ENOMEM;

	if (config->gate->count && series->nr_runs < FEWEST_GATED_RUNS)
		writer_printf(
			&why,
			"%s has %zu run%s%s, and --fail-above needs %d a side: see record --repeat",
			series->path, series->nr_runs, plural(series->nr_runs),
			series->copies.count ? " without the copies" : "", FEWEST_GATED_RUNS);
	return refuse(result, side, &why, config->force);
}

static int doubt_subtraction(struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	double subtracted_ns = comparison->experiment.cost * comparison->calls[SIDE_BASE];
	double left_ns = comparison->total.value[SIDE_BASE];
	double error_ns = fmax(comparison->experiment.cost_error * comparison->calls[SIDE_BASE],
			       comparison->total.margin);

	if (!subtracted_ns || !subtraction_is_doubtful(error_ns, subtracted_ns, left_ns))
		return 0;
	return result_warn(
		result,
		"the traced times cannot be trusted: their error, %s, %s the %s that subtraction "
		"leaves; for true times, record with --sample --repeat",
		format_ns(error_ns).text, error_ns > left_ns ? "exceeds" : "is a large part of",
		format_ns(fmax(left_ns, 0)).text);
}

/* While a hypervisor holds a guest up, its tasks' clocks run on, but it takes no samples. */
static int doubt_coverage(struct result *result, enum diff_side side)
{
	const struct series *series = &result->series[side];
	double clock_ns = 0, sampled_ns = 0;

	for (const struct diff_run *run = series->runs; run < series->runs + series->nr_runs;
	     run++) {
		const struct sample_stats *stats = &run->sample_stats;

		clock_ns += run_figure(run, FACT_UNTRACED_COUNTER "task-clock");
		/* With the samples that the filters left out. */
		sampled_ns += run->sampled_ns * (double)stats->nr_read /
			      (double)max(stats->nr_taken, (uint64_t)1);
	}
	if (!(sampled_ns > 0 && sampled_ns < LEAST_COVERAGE * clock_ns))
		return 0;
	return result_warn(
		result,
		"the samples of %s cover only %.0f%% of its time on the CPU, as in a guest on a "
		"busy host: the drift is that of the time in which it ran",
		side_name(side), 100 * sampled_ns / clock_ns);
}

/* What does not stand in the way of a verdict, but weakens it. */
static int add_warnings(struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	const char *remedy = "; --normalize FUNCTION compares per call of one";
	const double *unmatched = comparison->unmatched;
	int err = doubt_subtraction(result);

	if (!err && experiment_size(&comparison->experiment) == 2)
		err = result_warn(result, "one run a side cannot show how runs vary: "
					  "the noise may be wider than stated");
	for_each_side(side)
		err = err ? err : doubt_coverage(result, side);
	if (!err && comparison->config.sampled && comparison->drift.basis == DRIFT_UNKNOWN)
		err = result_warn(result,
				  "too few functions have samples to tell drift from change, "
				  "so a slower machine counts as a change: sample longer runs, "
				  "or more of them");
	if (!err && comparison_work_differs(comparison))
		err = result_warn(result,
				  "the sides did different amounts of work: "
				  "the usual function was called %.2f times as often in NEW%s",
				  comparison->work_ratio,
				  comparison->config.normalize ? "" : remedy);
	if (!err && comparison->config.metric.unit == UNIT_NS &&
	    (unmatched[SIDE_BASE] || unmatched[SIDE_NEW]))
		err = result_warn(result,
				  "%s of BASE and %s of NEW are left out: "
				  "the other side has that code in untraced functions",
				  format_ns(unmatched[SIDE_BASE]).text,
				  format_ns(unmatched[SIDE_NEW]).text);
	return err;
}

int caveats_check(struct result *result, const struct result_config *config)
{
	struct writer why __cleanup(writer_clear) = {};

	if (!result->comparison.overlaps)
		writer_printf(&why, "%s and %s have no function in common",
			      result->series[SIDE_BASE].path, result->series[SIDE_NEW].path);
	if (check_side(result, config, SIDE_BASE) || check_side(result, config, SIDE_NEW) ||
	    refuse(result, SIDE_NEW, &why, config->force))
		return -ENOMEM;
	return result->refusal ? 0 : add_warnings(result);
}

int caveats_check_depth(struct result *result)
{
	if (!result->differences.nr_inlining)
		return 0;
	return result_warn(result, "the sides inline differently, so depth= cuts them at "
				   "different functions: trust the total, not the rows");
}
