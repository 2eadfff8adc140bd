// SPDX-License-Identifier: GPL-2.0-only
/* Which tasks join a set as they are made. */
#include "trace/task_set.h"

#include "support/tap.h"

/* Whether the new task is in the set. */
static bool joins(struct task_set *set, int pid, int tgid, int parent_pid, int parent_tgid)
{
	const struct sample fork = { SAMPLE_FORK, .pid = pid, .tgid = tgid,
				     .parent_pid = parent_pid, .parent_tgid = parent_tgid };

	return !task_set_follow(set, &fork) && task_set_has(set, pid, tgid);
}

int main(void)
{
	struct selection selection __cleanup(selection_clear) = {};
	struct task_set set;

	task_set_init(&set, &selection);
	ok(task_set_has(&set, 0, 0) && task_set_has(&set, -1, -1), "no selection is every task");

	idset_add(&selection.pids, 10);
	idset_add(&selection.tids, 21);
	task_set_init(&set, &selection);
	ok(task_set_has(&set, 11, 10), "-p takes the threads of a process");
	ok(task_set_has(&set, 21, 20) && !task_set_has(&set, 20, 20), "--tid takes only one");
	ok(!task_set_has(&set, -1, -1), "a task without an ID is not taken");
	ok(joins(&set, 12, 10, 11, 10), "a new thread of -p joins");
	ok(!joins(&set, 13, 13, 10, 10), "a child does not");
	ok(!joins(&set, 22, 20, 21, 20), "nor does a thread that --tid makes");
	ok(!joins(&set, 10, 10, 1, 1), "nor a stranger that gets a member's ID");
	task_set_clear(&set);

	selection.inherit = true;
	task_set_init(&set, &selection);
	ok(joins(&set, 13, 13, 11, 10), "with --inherit, a child joins");
	ok(joins(&set, 14, 14, 13, 13), "and its child");
	ok(joins(&set, 22, 20, 21, 20), "and a thread that --tid makes");
	ok(!joins(&set, 23, 20, 20, 20), "but not one that its sibling makes");
	task_set_clear(&set);
	return done_testing();
}
