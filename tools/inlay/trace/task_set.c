// SPDX-License-Identifier: GPL-2.0-only
#include "trace/task_set.h"

#include "trace/limits.h"

static int add_all(struct idset *to, const struct idset *from)
{
	for (long id = -1; (id = idset_next(from, id + 1)) >= 0;) {
		int err = idset_add(to, id);

		if (err)
			return err;
	}
	return 0;
}

int task_set_init(struct task_set *set, const struct selection *selection)
{
	int err;

	*set = (struct task_set){
		.everything = !selection->pids.size && !selection->tids.size,
		.inherit = selection->inherit,
	};
	err = add_all(&set->processes, &selection->pids);
	if (err)
		return err;
	return add_all(&set->threads, &selection->tids);
}

void task_set_clear(struct task_set *set)
{
	idset_clear(&set->processes);
	idset_clear(&set->threads);
}

bool task_set_has(const struct task_set *set, int32_t pid, int32_t tgid)
{
	return set->everything || idset_has(&set->processes, tgid) || idset_has(&set->threads, pid);
}

int task_set_follow(struct task_set *set, const struct sample *fork)
{
	bool joins = set->inherit && task_set_has(set, fork->parent_pid, fork->parent_tgid);
	struct idset *members = fork->pid == fork->tgid ? &set->processes : &set->threads;

	if (set->everything || fork->pid <= 0 || fork->pid > MAX_LIVE_TASKS)
		return 0;
	/* The ID may have been that of a member which has ended. */
	idset_remove(&set->processes, fork->pid);
	idset_remove(&set->threads, fork->pid);
	return joins ? idset_add(members, fork->pid) : 0;
}
