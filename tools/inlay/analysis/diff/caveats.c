// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/caveats.h"

#include <math.h>

#include "trace/facts.h"
#include "util/text/units.h"

#define FEWEST_GATED_RUNS 3
/* The sides did the same work if the usual function's calls are within this factor. */
#define SAME_WORK 1.05
/* A call's two records, with arguments and a return value, and some room to spare. */
#define BYTES_PER_CALL 160

#define object(result, config, side, format, ...)             \
	((config)->force ?                                    \
		 result_warn(result, format, ##__VA_ARGS__) : \
		 result_refuse(result, side, format " (--force compares anyway)", ##__VA_ARGS__))

static const char *failed_status(const struct run *run)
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
static int doubt_loss(struct result *result, const struct result_config *config, enum side_id side,
		      const struct run *run)
{
	uint64_t nr_lost = max(run->stats.nr_lost, run->info.nr_unmarked_lost);
	uint64_t bytes = (run->stats.nr_entries + nr_lost) * BYTES_PER_CALL;

	if (run->info.format == FORMAT_TEXT)
		return object(result, config, side,
			      "%s lost events: trace it again with a larger buffer_size_kb",
			      run->path);
	if (!trace_info_fact(&run->info, FACT_INLAY_VERSION))
		return object(
			result, config, side,
			"%s lost events: record it again with a larger buffer, as by trace-cmd record -b",
			run->path);
	return object(
		result, config, side,
		"%s lost events: make it again with inlay record -m %lluM or more, or trace less",
		run->path, (unsigned long long)(bytes >> 20) + 1);
}

static int doubt_run(struct result *result, const struct result_config *config, enum side_id side,
		     const struct run *run)
{
	const char *first_build = result->sides[side].runs[0].info.build_id;
	const char *stopped = trace_info_fact(&run->info, FACT_STOPPED);
	const struct graph_stats *stats = &run->stats;

	if (stats->nr_lost || stats->nr_uncounted_losses || run->info.nr_unmarked_lost)
		return doubt_loss(result, config, side, run);
	if (stats->nr_omissions)
		return object(result, config, side, "%s has lines left out", run->path);
	if (run->info.is_cut)
		return object(result, config, side,
			      "%s is cut in the middle of a line, so a part of the run is missing",
			      run->path);
	if (stopped)
		return object(result, config, side, "%s ended before its workload did: %s",
			      run->path, stopped);
	if (failed_status(run))
		return object(result, config, side, "the workload of %s failed with status %s",
			      run->path, failed_status(run));
	if (run->info.format == FORMAT_PART)
		return object(result, config, side, "%s is an unfinished recording", run->path);
	if (run->info.content & TRACE_EXITS_ONLY &&
	    !(result->sides[other_side(side)].runs[0].info.content & TRACE_EXITS_ONLY))
		return object(result, config, side,
			      "%s has exits only, unlike %s: trace both with one tracing_thresh",
			      run->path, side_name(other_side(side)));
	if (first_build && run->info.build_id && first_build != run->info.build_id)
		return object(result, config, side, "%s is of another kernel than %s", run->path,
			      result->sides[side].runs[0].path);
	return 0;
}

/* The shortest of the runs that end alike, if most of @side's do. */
static const struct run *find_usual_run(const struct diff_side *side)
{
	for (const struct run *run = side->runs; run < side->runs + side->nr_runs; run++) {
		const struct run *shortest = run;
		size_t count = 0;

		for (const struct run *at = run; at < side->runs + side->nr_runs; at++) {
			if (at->outline.ending != run->outline.ending)
				continue;
			count++;
			if (at->outline.nr_calls < shortest->outline.nr_calls)
				shortest = at;
		}
		if (2 * count > side->nr_runs)
			return shortest;
	}
	return NULL;
}

/* A trace ends where its workload exits or tracing is turned off, however much it did before. */
static bool ends_early(const struct run *run, const struct run *usual)
{
	return usual && usual->info.format == FORMAT_TEXT && run->info.format == FORMAT_TEXT &&
	       run->outline.nr_calls && run->outline.ending != usual->outline.ending &&
	       (double)run->outline.nr_calls * SAME_WORK < (double)usual->outline.nr_calls;
}

/* These signs prove nothing, so they stand only in the way of a limit. */
#define suspect(result, config, side, ...)                                   \
	((config)->gate->count ? object(result, config, side, __VA_ARGS__) : \
				 result_warn(result, __VA_ARGS__))

static int doubt_endings(struct result *result, const struct result_config *config, enum side_id id)
{
	const struct diff_side *side = &result->sides[id];
	const struct run *own = find_usual_run(side);
	const struct run *other = find_usual_run(&result->sides[other_side(id)]);

	for (const struct run *run = side->runs; run < side->runs + side->nr_runs; run++) {
		const char *ending = run->outline.ending;
		/* Runs that end alike are whole. One that has no peers is held against the other side. */
		const struct run *usual = own && side->nr_runs > 1 ? own : other;

		if (run->outline.lacks_newline)
			return suspect(
				result, config, id,
				"%s may be cut inside its last count: if it is whole, end it with a newline",
				run->path);
		if (ends_early(run, usual))
			return suspect(
				result, config, id,
				"%s may be cut short: it ends %s%s after %llu calls, and %s ends elsewhere after %llu",
				run->path, ending ? "at " : "between calls", ending ?: "",
				(unsigned long long)run->outline.nr_calls, usual->path,
				(unsigned long long)usual->outline.nr_calls);
	}
	return 0;
}

/* If its functions were merely no longer inlined, they would be there as calls. */
static bool lacks_inline_frames(const struct result *result, enum side_id side)
{
	const struct match *match = &result->comparison.match;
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
	return !result->sides[side].resolved && nr_missing > nr_present;
}

static int doubt_side(struct result *result, const struct result_config *config, enum side_id id)
{
	const struct diff_side *side = &result->sides[id];
	int err = 0;

	for (size_t i = 0; i < side->nr_runs && !err; i++)
		err = doubt_run(result, config, id, &side->runs[i]);
	if (!err && !result->refusal)
		err = doubt_endings(result, config, id);
	if (!err && lacks_inline_frames(result, id))
		err = object(result, config, id,
			     "only %s has inlined frames: give %s its vmlinux, or use --no-inline",
			     side_name(other_side(id)), side_name(id));
	if (!err && config->gate->count && side->nr_runs < FEWEST_GATED_RUNS)
		err = object(
			result, config, id,
			"%s has %zu run%s%s, and --fail-above needs %d a side: see record --repeat",
			side->path, side->nr_runs, plural(side->nr_runs),
			side->copies.count ? " without the copies" : "", FEWEST_GATED_RUNS);
	return err;
}

static int doubt_work(struct result *result)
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

static int doubt_unmatched(struct result *result)
{
	const struct comparison *comparison = &result->comparison;
	const double *unmatched = comparison->unmatched;

	if (comparison->config.unit != UNIT_NS || (!unmatched[SIDE_BASE] && !unmatched[SIDE_NEW]))
		return 0;
	return result_warn(result,
			   "%s of BASE and %s of NEW are left out: the other side has that code in "
			   "untraced functions",
			   format_ns(unmatched[SIDE_BASE]).text,
			   format_ns(unmatched[SIDE_NEW]).text);
}

int doubts_raise(struct result *result, const struct result_config *config)
{
	int err = doubt_side(result, config, SIDE_BASE) ?: doubt_side(result, config, SIDE_NEW);

	if (!err && !result->comparison.overlaps)
		err = object(result, config, SIDE_NEW, "%s and %s have no function in common",
			     result->sides[SIDE_BASE].path, result->sides[SIDE_NEW].path);
	if (err || result->refusal)
		return err;
	if (experiment_size(&result->comparison.experiment) == 2)
		err = result_warn(result, "one run a side cannot show how runs vary: the noise may "
					  "be wider than stated");
	return err ?: doubt_work(result) ?: doubt_unmatched(result);
}
