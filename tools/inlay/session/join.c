// SPDX-License-Identifier: GPL-2.0-only
#include "session/join.h"

#include "trace/facts.h"

/* The two runs share their functions and their tasks' names, but no IDs, moments or depths. */
static bool selects_for_both(const struct selection *part)
{
	return !part->pids.size && !part->tids.size && !part->cpus.size && !part->delay_ms &&
	       !part->max_depth && !part->thresh_ns && !selection_chooses_calls(part);
}

bool join_is_possible(const struct session *session, const struct tree_config *config)
{
	const struct session_options *options = session->options;
	const struct trace_info *info = &session->source->info;

	if (!info->sampling.nr_counters || info->content & TRACE_SAMPLES_ONLY)
		return false;
	return selects_for_both(&options->selection) && !options->no_sample &&
	       options->overhead != OVERHEAD_SUBTRACT && options->sleep != SLEEP_ONLY &&
	       config->weight != WEIGHT_CALLS;
}

static bool facts_differ(const struct trace_info *info, const char *one, const char *other)
{
	return trace_info_fact(info, one) != trace_info_fact(info, other);
}

const char *join_find_mismatch(const struct session *session)
{
	const struct trace_info *info = &session->source->info;
	const struct graph_stats *stats = &session->stats;

	if (stats->nr_lost || info->nr_unmarked_lost || stats->nr_uncounted_losses)
		return "the trace has lost events";
	if (info->sampling.nr_lost || info->sampling.nr_throttles)
		return "samples are missing";
	if (trace_info_fact(info, FACT_STOPPED))
		return "the trace stopped early";
	if (trace_info_fact(info, FACT_PRUNED))
		return "-g or depth= kept calls out of the trace";
	if (facts_differ(info, FACT_EXIT_STATUS, FACT_UNTRACED_EXIT_STATUS))
		return "the traced and the sampled run exited differently";
	return NULL;
}
