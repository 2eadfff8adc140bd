// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/traced_calls.h"

#include <errno.h>

#include "util/stats.h"

/* The amount of work is taken from functions that have so many samples, if enough were traced. */
#define BUSY_SAMPLES 5
#define FEWEST_VOTES 5
#define LEAST_TURNOUT 0.25

/* @calls has the runs of each identity. */
static void count_calls(const struct comparison *comparison, double *calls)
{
	size_t nr_runs = experiment_size(&comparison->experiment), column = 0;

	for_each_side(side) {
		const struct series *series = &comparison->series[side];

		for (const struct diff_run *run = series->runs;
		     run < series->runs + series->nr_runs; run++, column++) {
			for (size_t i = 0; i < run->nr_traced; i++) {
				const struct identity *identity =
					identity_of(&comparison->match.identities, side,
						    run->traced[i].function);

				calls[identity->id * nr_runs + column] +=
					run->traced[i].calls / comparison->divisors[column];
			}
		}
	}
}

/* An inlined copy makes no call, so two builds may count the calls of one function differently. */
static void mark_uncounted(const struct comparison *comparison, bool *uncounted)
{
	const struct stack_match *match = &comparison->match;

	for (size_t i = 1; !comparison->config.same_build && i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		uncounted[node->identity->id] |= node->inlined[SIDE_BASE] ||
						 node->inlined[SIDE_NEW];
	}
}

static double median_calls(const struct experiment *experiment, const double *runs,
			   enum diff_side side)
{
	memcpy(experiment->scratch, runs + experiment_first(experiment, side),
	       experiment->nr_runs[side] * sizeof(*runs));
	return stats_median(experiment->scratch, experiment->nr_runs[side]);
}

/* How much more often a sampled function's code was reached, judging by the calls above it. */
struct work_vote {
	double weight, weighted_log_ratio;
};

/*
 * Each busy function has one vote, as it has on the drift. It goes by the innermost function on its
 * stacks that has a finite @log_ratios, since the trace may hold only a few.
 */
static int measure_work(struct comparison *comparison, double *log_ratios)
{
	const struct stack_match *match = &comparison->match;
	struct work_vote *votes __cleanup(memory_release) = calloc(match->identities.count,
								   sizeof(*votes));
	double *inherited __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*inherited));
	size_t nr_busy = 0, nr_votes = 0;

	if (!votes || !inherited)
		return -ENOMEM;
	inherited[0] = NAN;
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];
		struct work_vote *vote = &votes[node->identity->id];
		double own = log_ratios[node->identity->id];

		inherited[i] = isfinite(own) ? own : inherited[node->parent->id];
		for (size_t run = 0; isfinite(inherited[i]) && run < comparison->series->nr_runs;
		     run++) {
			vote->weight += node->runs[run].self;
			vote->weighted_log_ratio += node->runs[run].self * inherited[i];
		}
	}
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = comparison->rows[i];
		const struct work_vote *vote = &votes[row->identity->id];

		if (row->typical.self[SIDE_BASE] <
		    BUSY_SAMPLES * comparison->samples.grain[SIDE_BASE])
			continue;
		nr_busy++;
		if (vote->weight)
			log_ratios[nr_votes++] = vote->weighted_log_ratio / vote->weight;
	}
	comparison->work_ratio = 1;
	if (nr_votes >= FEWEST_VOTES && (double)nr_votes >= LEAST_TURNOUT * (double)nr_busy)
		comparison->work_ratio = exp(stats_median(log_ratios, nr_votes));
	return 0;
}

int traced_calls_join(struct comparison *comparison)
{
	const struct experiment *experiment = &comparison->experiment;
	size_t count = comparison->match.identities.count, nr_runs = experiment_size(experiment);
	double *calls __cleanup(memory_release) = calloc(count, nr_runs * sizeof(*calls));
	double *log_ratios __cleanup(memory_release) = calloc(count, sizeof(*log_ratios));
	bool *uncounted __cleanup(memory_release) = calloc(count, sizeof(*uncounted));

	if (!calls || !log_ratios || !uncounted)
		return -ENOMEM;
	count_calls(comparison, calls);
	mark_uncounted(comparison, uncounted);
	for (size_t id = 0; id < count; id++) {
		const double *runs = &calls[id * nr_runs];
		double base = median_calls(experiment, runs, SIDE_BASE);
		double new = median_calls(experiment, runs, SIDE_NEW);
		struct row *row = uncounted[id] ? NULL : comparison->row_of[id];

		comparison->calls[SIDE_BASE] += base;
		comparison->calls[SIDE_NEW] += new;
		log_ratios[id] = row && base && new ? log(new / base) : NAN;
		for (size_t run = 0; row && run < nr_runs; run++)
			row->runs[run].calls = runs[run];
	}
	return measure_work(comparison, log_ratios);
}
