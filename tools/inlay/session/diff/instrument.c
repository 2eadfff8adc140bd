// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff/instrument.h"

#include <inttypes.h>

#include "util/log.h"
#include "util/text/units.h"

/* With fewer on a side, not even a function that has a tenth of the time could be seen to double. */
#define FEWEST_SAMPLES 200

struct located_run {
	const struct diff_run *run;
	enum diff_side side;
};

/* What the runs hold. Each example is the first of its kind, if there is one. */
struct holdings {
	struct located_run without_samples, without_trace;
	uint64_t nr_samples[NR_SIDES];
	bool any_samples;
};

static void note_example(struct located_run *example, const struct diff_run *run,
			 enum diff_side side)
{
	if (!example->run)
		*example = (struct located_run){ run, side };
}

static struct holdings list_holdings(const struct series pair[NR_SIDES])
{
	struct holdings held = {};

	for_each_side(side) {
		for (size_t i = 0; i < pair[side].nr_runs; i++) {
			const struct diff_run *run = &pair[side].runs[i];

			if (!run->info.sampling.nr_counters)
				note_example(&held.without_samples, run, side);
			if (run->info.content & TRACE_SAMPLES_ONLY)
				note_example(&held.without_trace, run, side);
			held.any_samples |= run->info.sampling.nr_counters != 0;
			held.nr_samples[side] += run->digest.nr_samples;
		}
	}
	return held;
}

static bool is_metric(const struct instrument_wishes *wishes, const char *name)
{
	return wishes->metric && !strcmp(wishes->metric, name);
}

/* The option that samples cannot serve, or NULL. */
static const char *needs_trace(const struct instrument_wishes *wishes)
{
	const struct session_options *options = wishes->options;

	if (is_metric(wishes, MEASURE_TRACE))
		return "--metric trace";
	if (wishes->weight == WEIGHT_CALLS)
		return "--weight=calls";
	if (options->sleep == SLEEP_ONLY)
		return "--sleep=only";
	if (options->selection.thresh_ns)
		return "thresh=";
	return options->no_sample ? "--no-sample" : NULL;
}

/* These speak of the traced run. The sampled run before it had other IDs and moments. */
static bool prefers_trace(const struct session_options *options)
{
	const struct selection *part = &options->selection;

	return options->overhead == OVERHEAD_KEEP || options->sleep == SLEEP_KEEP ||
	       part->pids.size || part->tids.size || part->cpus.size || part->delay_ms;
}

int instrument_choose(struct result *result, const struct instrument_wishes *wishes, bool *sampled)
{
	const struct holdings held = list_holdings(result->series);
	const struct located_run *unsampled = &held.without_samples,
				 *untraced = &held.without_trace;
	uint64_t fewest = min(held.nr_samples[SIDE_BASE], held.nr_samples[SIDE_NEW]);
	bool asked = wishes->options->sample || is_metric(wishes, MEASURE_SAMPLES);
	const char *option = needs_trace(wishes);

	*sampled = false;
	if (untraced->run && option)
		return result_refuse(result, untraced->side,
				     "%s has only samples, and %s needs a trace",
				     untraced->run->path, option);
	if (untraced->run && unsampled->run)
		return result_refuse(
			result, max(untraced->side, unsampled->side),
			"%s has only samples, and %s %s", untraced->run->path, unsampled->run->path,
			unsampled->run->info.format == FORMAT_FOLDED ?
				"is folded text: compare it with what inlay fold --weight=samples prints" :
				"has none: record both sides alike");
	if (option || !held.any_samples)
		return 0;
	if (unsampled->run) {
		log_note("%s has no samples, so the traces are compared", unsampled->run->path);
		return 0;
	}
	if (!untraced->run && !asked && prefers_trace(wishes->options))
		return 0;
	*sampled = untraced->run || asked || fewest >= FEWEST_SAMPLES;
	if (!*sampled)
		log_note("a side has only %" PRIu64 " sample%s, so the traces are compared\n"
			 "for true times, record longer runs",
			 fewest, plural(fewest));
	return 0;
}
