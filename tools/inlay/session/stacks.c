// SPDX-License-Identifier: GPL-2.0-only
#include "session/stacks.h"

#include "analysis/profile/tree_folded.h"
#include "util/log.h"
#include "util/text/units.h"

int stacks_read_through(struct session *session, struct tree *tree, struct sink *sink)
{
	const struct trace_info *info = &session->source->info;
	int err = session_run(session, sink) ?: tree_finish(tree);

	if (err || !tree->top->total_calls)
		return err;

	if (tree->config.root == ROOT_CPU && !(info->content & TRACE_HAS_CPU))
		log_warning("%s has no CPU column: every call counts for cpu0", info->name);
	if (tree->config.weight != WEIGHT_TIME)
		return 0;
	if (!(info->content & TRACE_HAS_DURATION)) {
		log_warning("%s has no durations: counting calls instead", info->name);
		tree->config.weight = WEIGHT_CALLS;
	} else if (tree->top->signed_total_ns < 0) {
		log_warning("the times add up to %s, so all are shown as 0",
			    format_ns(tree->top->signed_total_ns).text);
	}
	return 0;
}

static bool has_filters(const struct session_options *options)
{
	const struct selection *part = &options->selection;

	return selection_has_targets(part) || part->graph.count || part->nograph.count ||
	       part->trace.count || part->notrace.count || part->max_depth || part->thresh_ns ||
	       options->hide.count || options->sleep == SLEEP_ONLY;
}

static int read_folded(const struct session *session, struct tree *tree)
{
	const struct session_options *options = session->options;
	const char *name = session->source->info.name;

	if (has_filters(options))
		return log_fail(-EINVAL,
				"%s holds folded stacks, which cannot be filtered\n"
				"name the trace they came from, or filter their lines with grep",
				name);
	if (options_change_times(options) || tree->config.root != ROOT_COMM)
		log_warning(
			"%s holds folded stacks: --overhead, --irqs, --sleep and --root do nothing",
			name);
	return tree_read_folded(tree, session->source, options->inline_mode == INLINE_OFF) ?:
		       tree_finish(tree);
}

int stacks_read(struct session *session, const struct tree_config *config, struct tree **ret)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err = tree_new(config, &tree);

	if (err)
		return err;
	if (session->source->info.format == FORMAT_FOLDED)
		err = read_folded(session, tree);
	else
		err = stacks_read_through(session, tree, &tree->sink);
	if (err)
		return err;
	*ret = take(tree);
	return 0;
}
