// SPDX-License-Identifier: GPL-2.0-only
#include "session/lines.h"

#include "session/samples.h"

int lines_read(struct session *session, const struct tree_config *config,
	       struct line_profile *profile)
{
	const struct tree_config own = { .weight = config->weight,
					 .counter = config->counter,
					 .root = ROOT_NONE,
					 .positions = true,
					 .lines = true };
	struct tree *tree __cleanup(tree_release) = NULL;
	int err = samples_read_tree(session, &own, &tree);

	return err ? err : line_profile_init(profile, tree);
}
