// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff/sampled_run.h"

#include "analysis/diff/collect.h"
#include "session/samples.h"
#include "util/log.h"

static int read_calls(struct session *session, struct diff_run *run)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err;

	if (tree_new(&(struct tree_config){ .root = ROOT_NONE }, NULL, &tree))
		return -ENOMEM;
	err = session_run(session, &tree->sink);
	if (err)
		return err;
	run->stats = session->stats;
	/* These are to come from the samples. */
	run->stats.irq_ns = run->stats.sleep_ns = 0;
	return collect_calls(run, tree);
}

static bool has_weight(const struct diff_run *run)
{
	for (size_t i = 0; i < run->nr_stacks; i++) {
		if (run->stacks[i].self > 0)
			return true;
	}
	return false;
}

int sampled_run_read(struct session *session, const struct tree_config *config,
		     struct series *series, struct diff_run *run, struct metric *metric)
{
	const struct trace_info *info = &session->source->info;
	struct session_options *options = session->options;
	const struct sample_stats *stats = &session->sample_stats;
	struct tree *tree __cleanup(tree_release) = NULL;
	enum irq_mode irqs = options->irqs;
	/* Interrupts that stay where they struck would go with the idle loop. */
	const struct set_apart apart = { irqs == IRQS_DROP,
					 options->sleep == SLEEP_DROP && irqs != IRQS_KEEP };
	int err = info->content & TRACE_SAMPLES_ONLY ? 0 : read_calls(session, run);

	if (err)
		return err;
	session->sampled = true;
	/* Interrupts that are dropped from the stacks are still added up. */
	options->irqs = irqs == IRQS_DROP ? IRQS_SEPARATE : irqs;
	err = samples_read_tree(session, config, &tree);
	options->irqs = irqs;
	if (!err)
		err = collect_samples(series, run, tree, session->symbols, apart);
	if (err)
		return err;
	if (!has_weight(run))
		return log_fail(-ENODATA, "%s has no samples to compare\n%s", info->name,
				stats->nr_read > stats->nr_taken ? "the filters take none of them" :
				stats->nr_taken ? "all are idle or in interrupts: see --irqs=keep" :
						  "sample a longer run");
	run->sample_stats = *stats;
	series->resolved |= session->symbols && options->inline_mode != INLINE_OFF &&
			    stats->nr_unresolved < stats->nr_samples;
	*metric = *tree_weight_metric(tree);
	return 0;
}
