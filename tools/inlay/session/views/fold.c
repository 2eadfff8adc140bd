// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/fold.h"

#include "output/export/folded.h"
#include "session/stacks.h"
#include "session/view.h"

static int write_stacks(void *config, struct session *session, struct writer *out)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err = stacks_read(session, config, &tree);

	if (err)
		return err;
	return folded_write(out, tree, false);
}

int fold_show(struct fold_options *fold, struct session_options *options)
{
	const struct view view = { .needs = stacks_needs(&fold->stacks),
				   .output = fold->output,
				   .write = write_stacks,
				   .context = &fold->stacks };

	return view_show(&view, options);
}
