// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/caveats.h"

#include <errno.h>

#include "trace/facts.h"
#include "util/text/units.h"

#define FEWEST_GATED_RUNS 3
/* The sides did the same work if the usual function's calls are within this factor. */
#define SAME_WORK 1.05
/* A call's two records, with arguments and a return value, and some room to spare. */
#define BYTES_PER_CALL 160

/* With --force it is only a warning. */
#define refuse(result, config, side, format, ...)             \
	((config)->force ?                                    \
		 result_warn(result, format, ##__VA_ARGS__) : \
		 result_refuse(result, side, format " (--force compares anyway)", ##__VA_ARGS__))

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
static int refuse_loss(struct result *result, const struct result_config *config,
		       enum diff_side side, const struct diff_run *run)
{
	uint64_t nr_lost = max(run->stats.nr_lost, run->info.nr_unmarked_lost);
	uint64_t bytes = (run->stats.nr_entries + nr_lost) * BYTES_PER_CALL;

	if (run->info.format == FORMAT_TEXT)
		return refuse(result, config, side,
			      "%s lost events: trace it again with a larger buffer_size_kb",
			      run->path);
	if (!trace_info_fact(&run->info, FACT_INLAY_VERSION))
		return refuse(
			result, config, side,
			"%s lost events: record it again with a larger buffer, as by trace-cmd record -b",
			run->path);
	return refuse(
		result, config, side,
		"%s lost events: make it again with inlay record -m %lluM or more, or trace less",
		run->path, (unsigned long long)(bytes >> 20) + 1);
}

static int check_run(struct result *result, const struct result_config *config, enum diff_side side,
		     const struct diff_run *run)
{
	const char *first_build = result->series[side].runs[0].info.build_id;
	const char *stopped = trace_info_fact(&run->info, FACT_STOPPED);
	const struct graph_stats *stats = &run->stats;

	if (stats->nr_lost || stats->nr_uncounted_losses || run->info.nr_unmarked_lost)
		return refuse_loss(result, config, side, run);
	if (stats->nr_omissions)
		return refuse(result, config, side, "%s has lines left out", run->path);
	if (run->info.is_cut)
		return refuse(result, config, side,
			      "%s is cut in the middle of a line, so a part of the run is missing",
			      run->path);
	if (stopped)
		return refuse(result, config, side, "%s ended before its workload did: %s",
			      run->path, stopped);
	if (failed_status(run))
		return refuse(result, config, side, "the workload of %s failed with status %s",
			      run->path, failed_status(run));
	if (run->info.format == FORMAT_PART)
		return refuse(result, config, side, "%s is an unfinished recording", run->path);
	if (run->info.content & TRACE_EXITS_ONLY &&
	    !(result->series[other_side(side)].runs[0].info.content & TRACE_EXITS_ONLY))
		return refuse(result, config, side,
			      "%s has exits only, unlike %s: trace both with one tracing_thresh",
			      run->path, side_name(other_side(side)));
	if (first_build && run->info.build_id && first_build != run->info.build_id)
		return refuse(result, config, side, "%s is of another kernel than %s", run->path,
			      result->series[side].runs[0].path);
	return 0;
}

/* The shortest of the runs that end alike, if most of @side's do. */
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

/* These signs prove nothing, so they stand only in the way of a limit. */
#define refuse_limit(result, config, side, ...)                              \
	((config)->gate->count ? refuse(result, config, side, __VA_ARGS__) : \
				 result_warn(result, __VA_ARGS__))

static int check_endings(struct result *result, const struct result_config *config,
			 enum diff_side side)
{
	const struct series *series = &result->series[side];
	const struct diff_run *own = find_usual_run(series);
	const struct diff_run *other = find_usual_run(&result->series[other_side(side)]);

	for (const struct diff_run *run = series->runs; run < series->runs + series->nr_runs;
	     run++) {
		const char *ending = run->digest.ending;
		/* Runs that end alike are whole. One that has no peers is held against the other side. */
		const struct diff_run *usual = own && series->nr_runs > 1 ? own : other;

		if (run->digest.lacks_newline)
			return refuse_limit(
				result, config, side,
				"%s may be cut inside its last count: if it is whole, end it with a newline",
				run->path);
		if (ends_early(run, usual))
			return refuse_limit(
				result, config, side,
				"%s may be cut short: it ends %s%s after %llu calls, and %s ends elsewhere after %llu",
				run->path, ending ? "at " : "between calls", ending ?: "",
				(unsigned long long)run->digest.nr_calls, usual->path,
				(unsigned long long)usual->digest.nr_calls);
	}
	return 0;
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

static int check_side(struct result *result, const struct result_config *config,
		      enum diff_side side)
{
	const struct series *series = &result->series[side];
	int err = 0;

	for (size_t i = 0; i < series->nr_runs && !err; i++)
		err = check_run(result, config, side, &series->runs[i]);
	if (!err && !result->refusal)
		err = check_endings(result, config, side);
	if (!err && lacks_inline_frames(result, side))
		err = refuse(result, config, side,
			     "only %s has inlined frames: give %s its vmlinux, or use --no-inline",
			     side_name(other_side(side)), side_name(side));
	if (!err && config->gate->count && series->nr_runs < FEWEST_GATED_RUNS)
		err = refuse(
			result, config, side,
			"%s has %zu run%s%s, and --fail-above needs %d a side: see record --repeat",
			series->path, series->nr_runs, plural(series->nr_runs),
			series->copies.count ? " without the copies" : "", FEWEST_GATED_RUNS);
	return err;
}

static int check_work(struct result *result)
{
	const struct comparison *comparison = &result->comparison;

	if (fabs(log(comparison->work_ratio)) <= log(SAME_WORK))
		return 0;
	return result_warn(result,
			   "the sides did different amounts of work: the usual function was called "
			   "%.2f times as often in NEW%s",
			   comparison->work_ratio,
			   comparison->config.normalize ?
				   "" :
				   "; --normalize FUNCTION compares per call of one");
}

static int check_unmatched(struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	const double *unmatched = comparison->unmatched;

	if (comparison->config.metric.unit != UNIT_NS ||
	    (!unmatched[SIDE_BASE] && !unmatched[SIDE_NEW]))
		return 0;
	return result_warn(result,
			   "%s of BASE and %s of NEW are left out: the other side has that code in "
			   "untraced functions",
			   format_ns(unmatched[SIDE_BASE]).text,
			   format_ns(unmatched[SIDE_NEW]).text);
}

int caveats_check(struct result *result, const struct result_config *config)
{
	if (check_side(result, config, SIDE_BASE) || check_side(result, config, SIDE_NEW))
		return -ENOMEM;
	if (!result->comparison.overlaps &&
	    refuse(result, config, SIDE_NEW, "%s and %s have no function in common",
		   result->series[SIDE_BASE].path, result->series[SIDE_NEW].path))
		return -ENOMEM;
	if (result->refusal)
		return 0;
	if (experiment_size(&result->comparison.experiment) == 2 &&
	    result_warn(
		    result,
		    "one run a side cannot show how runs vary: the noise may be wider than stated"))
		return -ENOMEM;
	return check_work(result) || check_unmatched(result) ? -ENOMEM : 0;
}

int caveats_check_depth(struct result *result)
{
	if (!result->differences.nr_inlining)
		return 0;
	return result_warn(result, "the sides inline differently, so depth= cuts them at "
				   "different functions: trust the total, not the rows");
}
