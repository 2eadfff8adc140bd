// SPDX-License-Identifier: GPL-2.0-only
#include "session/flat_profile.h"

#include "session/samples.h"
#include "session/stacks.h"
#include "trace/facts.h"
#include "util/log.h"

static bool needs_durations(enum flat_order order)
{
	return order == SORT_P50 || order == SORT_P99 || order == SORT_MAX;
}

/* The two runs share their functions and their tasks' names, but no IDs, moments or depths. */
static bool can_join(const struct session *session, const struct flat_config *config)
{
	const struct selection *part = &session->options->selection;
	const struct trace_info *info = &session->source->info;

	return info->sampling.nr_counters && !(info->content & TRACE_SAMPLES_ONLY) &&
	       config->by == BY_FUNCTION && !config->callers_of && !part->pids.size &&
	       !part->tids.size && !part->cpus.size && !part->delay_ms && !part->max_depth;
}

static bool asks_for_trace(const struct session_options *options, const struct flat_config *config)
{
	return options->no_sample || options->overhead == OVERHEAD_SUBTRACT ||
	       options->sleep == SLEEP_ONLY || options->selection.thresh_ns ||
	       needs_durations(config->order) || config->stacks.weight == WEIGHT_CALLS;
}

static bool facts_differ(const struct trace_info *info, const char *one, const char *other)
{
	return trace_info_fact(info, one) != trace_info_fact(info, other);
}

/* Why the calls and the samples are not of the same work, or NULL. */
static const char *find_mismatch(const struct session *session)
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

static int read_joined(struct session *session, struct flat_profile *profile)
{
	const char *mismatch;
	struct tree *samples;
	int err;

	profile->tree->observe = NULL;
	err = session_run(session, &profile->tree->sink);
	if (!err)
		err = tree_finish(profile->tree);
	if (!err)
		err = samples_read_tree(session, &profile->tree->config, &samples);
	if (err)
		return err;
	session->sampled = true;
	mismatch = find_mismatch(session);
	if (mismatch)
		log_warning("the cost of a call is not known: %s", mismatch);
	return flat_join(profile, samples, !mismatch);
}

static int read_sampled(struct session *session, struct flat_profile *profile)
{
	enum flat_order order = profile->config.order;
	struct tree *samples;
	int err;

	if (order != SORT_TOTAL && order != SORT_SELF && order != SORT_NAME)
		return log_fail(-EINVAL, "samples know no single calls to sort by\n"
					 "use --sort total, self or name");
	err = samples_read_tree(session, &profile->tree->config, &samples);
	if (!err)
		flat_use_samples(profile, samples);
	return err;
}

int flat_profile_read(struct session *session, const struct flat_config *config,
		      struct flat_profile *profile)
{
	int err = flat_init(profile, config);

	if (err)
		return err;
	if (can_join(session, config) && !asks_for_trace(session->options, config))
		err = read_joined(session, profile);
	else if (session->sampled)
		err = read_sampled(session, profile);
	else
		err = stacks_fill(session, profile->tree);
	return err ? err : flat_finish(profile);
}
