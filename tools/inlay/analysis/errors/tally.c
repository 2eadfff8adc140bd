// SPDX-License-Identifier: GPL-2.0-only
/* Two failures are equal if they have the same explanation. */
#include "analysis/errors/tally.h"

#include <errno.h>

int failure_tally_add(struct failure_tally *tally, const struct task *task,
		      const struct explanation *explanation)
{
	struct tallied_failure *failure = map_get(&tally->seen, map_key(explanation), 0);
	uint64_t task_key = 1ULL << 32 | (uint32_t)task->pid;

	if (!failure) {
		failure = arena_alloc(&tally->arena, sizeof(*failure));
		if (!failure || map_put(&tally->seen, map_key(explanation), 0, failure))
			return -ENOMEM;
		*failure = (struct tallied_failure){ explanation, .comm = task->comm,
						     .pid = task->pid };
		*(tally->last ? &tally->last->next : &tally->first) = failure;
		tally->last = failure;
	}
	failure->count++;
	if (map_get(&tally->seen, map_key(explanation), task_key))
		return 0;
	failure->nr_tasks++;
	return map_put(&tally->seen, map_key(explanation), task_key, failure);
}

void failure_tally_clear(struct failure_tally *tally)
{
	map_clear(&tally->seen);
	arena_clear(&tally->arena);
}
