// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/flame.h"

#include "session/stacks.h"
#include "session/view.h"
#include "util/log.h"
#include "util/text/units.h"

struct flame_view {
	struct flame_options options;
	struct tree *tree;
};

static int fail_empty(const struct session *session, const struct tree *tree)
{
	const char *why = "no call is selected";

	if (session->source->info.format == FORMAT_FOLDED)
		why = "no stack has a count above zero";
	else if (session->sampled)
		why = "no sample is selected";
	else if (tree->top->values[TRACED_CALLS].total)
		why = "no time is left in the selected calls; --weight=calls shows them";
	return log_fail(-ENODATA, "%s: nothing to draw: %s", session->source->info.name, why);
}

static int draw(void *context, struct session *session, struct writer *out)
{
	struct flame_view *flame = context;
	struct provenance run;
	int err = stacks_read(session, &flame->options.stacks, &flame->tree);

	if (err)
		return err;
	if (!tree_weight(flame->tree, flame->tree->top).total)
		return fail_empty(session, flame->tree);
	run = session_provenance(session);
	return flame_write(out, flame->tree, &flame->options.picture, &run);
}

static int summarize(void *context, const struct session *session)
{
	const struct tree *tree = ((struct flame_view *)context)->tree;

	if (session->source->info.format != FORMAT_FOLDED)
		return session_summarize(session);
	log_note("%.15g samples in %zu distinct frame%s",
		 (double)tree_weight(tree, tree->top).total / (double)tree->scale,
		 tree->nr_nodes - 1, plural(tree->nr_nodes - 1));
	return 0;
}

int flame_show(const struct flame_options *flame, struct session_options *options)
{
	struct flame_view state = { *flame };
	struct view view = { .needs = stacks_needs(&flame->stacks) | NEEDS_SOURCES | NEEDS_FOLDED,
			     .output = flame->output,
			     .write = draw,
			     .summarize = summarize,
			     .context = &state };
	int err;

	if (!options->list_functions && !options->dry_run)
		view.terminal_error = "an SVG is not for a terminal: give -o FILE\n"
				      "see 'inlay flame --help'";
	err = view_show(&view, options);
	tree_free(state.tree);
	return err;
}
