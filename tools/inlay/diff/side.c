// SPDX-License-Identifier: GPL-2.0-only
#include "diff/side.h"

void side_clear(struct side *side)
{
	for (size_t i = 0; i < side->nr_runs; i++) {
		free(side->runs[i].stacks);
		trace_info_clear(&side->runs[i].info);
	}
	free(side->runs);
	map_clear(&side->code);
	*side = (struct side){};
}
