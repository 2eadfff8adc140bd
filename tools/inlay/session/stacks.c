// SPDX-License-Identifier: GPL-2.0-only
#include "session/stacks.h"

#include "analysis/profile/clamp.h"
#include "analysis/profile/tree_folded.h"
#include "session/samples.h"
#include "util/log.h"
#include "util/text/units.h"

int stacks_fill_through(struct session *session, struct tree *tree, struct sink *sink)
{
	const struct trace_info *info = &session->source->info;
	const struct metric_value *top = tree->top->values;
	bool by_time = tree->config.weight == WEIGHT_TIME;
	int err = session_run(session, sink);

	if (err)
		return err;
	err = tree_finish(tree);
	if (err)
		return err;

	if (top[TRACED_CALLS].total && tree->config.root == ROOT_CPU &&
	    !(info->content & TRACE_HAS_CPU))
		log_warning("%s has no CPU column: every call counts for cpu0", info->name);
	if (!(info->content & TRACE_HAS_DURATION) && (top[TRACED_CALLS].total || !by_time)) {
		if (by_time)
			log_warning("%s has no durations: counting calls instead", info->name);
		tree->metrics = (struct metric_set){ .items = { METRIC_CALLS }, .count = 1 };
	} else if (by_time && top[TRACED_TIME].total < 0) {
		log_warning("the times add up to %s, so all are shown as 0",
			    format_ns((double)top[TRACED_TIME].total).text);
	}
	return tree_clamp(tree);
}

int stacks_fill(struct session *session, struct tree *tree)
{
	return stacks_fill_through(session, tree, &tree->sink);
}

static bool has_filters(const struct session_options *options)
{
	const struct selection *part = &options->selection;

	return selection_has_targets(part) || part->graph.count || part->nograph.count ||
	       part->trace.count || part->notrace.count || part->max_depth || part->thresh_ns ||
	       selection_chooses_calls(part) || options->hide.count || options->sleep == SLEEP_ONLY;
}

static int read_folded(const struct session *session, const struct tree_config *config,
		       struct tree **ret)
{
	const struct session_options *options = session->options;
	const char *name = session->source->info.name;

	if (has_filters(options))
		return log_fail(-EINVAL,
				"%s holds folded stacks, which cannot be filtered\n"
				"name the trace they came from, or filter their lines with grep",
				name);
	if (options_change_times(options) || config->root != ROOT_COMM)
		log_warning(
			"%s holds folded stacks: --overhead, --irqs, --sleep and --root do nothing",
			name);
	return tree_read_folded(session->source, options->inline_mode == INLINE_OFF, ret);
}

int stacks_read(struct session *session, const struct tree_config *config, struct tree **ret)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err;

	if (session->source->info.format == FORMAT_FOLDED)
		return read_folded(session, config, ret);
	if (session->sampled)
		return samples_read_tree(session, config, ret);
	if (tree_new(config, NULL, &tree))
		return -ENOMEM;
	err = stacks_fill(session, tree);
	if (err)
		return err;
	*ret = take(tree);
	return 0;
}
