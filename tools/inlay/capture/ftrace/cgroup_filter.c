// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/cgroup_filter.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "capture/ftrace/pid_lists.h"
#include "capture/target/tasks.h"
#include "util/log.h"
#include "util/text/units.h"

static void remove_all(struct idset *set, const struct idset *others)
{
	for (long id = -1; (id = idset_next(others, id + 1)) >= 0;)
		idset_remove(set, id);
}

static void remove_exiting(struct idset *tids)
{
	for (long tid = -1; (tid = idset_next(tids, tid + 1)) >= 0;) {
		if (task_is_exiting(tid))
			idset_remove(tids, tid);
	}
}

static bool are_equal(const struct idset *a, const struct idset *b)
{
	long id = idset_next(a, 0), other = idset_next(b, 0);

	while (id == other && id >= 0) {
		id = idset_next(a, id + 1);
		other = idset_next(b, other + 1);
	}
	return id == other;
}

/* inlay may itself be in the cgroup. */
static int add_members(const struct ftrace *ftrace, struct idset *tids)
{
	struct idset own __cleanup(idset_clear) = {};
	int err = cgroup_add_tasks(ftrace->target->cgroup, tids);

	if (!err)
		err = pid_lists_of_inlay(ftrace, &own);
	remove_all(tids, &own);
	return err;
}

int cgroup_filter_list(const struct ftrace *ftrace, struct idset *tids)
{
	int err = add_members(ftrace, tids);
	pid_t spent;

	if (err || idset_next(tids, 0) >= 0)
		return err;
	/* Of all PIDs, one that has just been freed is the last to be given out again. */
	spent = fork();
	if (!spent)
		_exit(0);
	if (spent < 0 || waitpid(spent, NULL, 0) < 0)
		return log_errno("cannot trace an empty cgroup");
	return idset_add(tids, spent);
}

/*
 * To take a PID off the list of traced tasks means to empty that list, and so to trace all tasks for
 * a moment. A task that has left goes on the list of exceptions instead.
 */
static int exclude(const struct ftrace *ftrace, struct idset *outside)
{
	struct writer list __cleanup(writer_clear) = {};
	struct target *target = ftrace->target;
	int err = 0;

	if (are_equal(outside, &target->outside))
		return 0;
	for (long tid = -1; (tid = idset_next(outside, tid + 1)) >= 0;)
		target->nr_left += !idset_has(&target->outside, tid);
	idset_clear(&target->outside);
	target->outside = *outside;
	*outside = (struct idset){};
	if (!ftrace->support.notrace_pid)
		return 0;

	if (!tasks_format(&list, &target->outside))
		return -ENOMEM;
	for (unsigned int stream = 0; !err && stream < ftrace->nr_streams; stream++)
		err = tracing_write(ftrace->tracing,
				    ftrace_path(ftrace, stream, "set_ftrace_notrace_pid").text,
				    writer_string(&list));
	if (!err)
		err = tracing_write(ftrace->tracing,
				    ftrace_path(ftrace, STREAM_GRAPH, "set_event_notrace_pid").text,
				    writer_string(&list));
	return err ? log_fail(err, "cannot write set_ftrace_notrace_pid: %s", strerror(-err)) : 0;
}

/* The kernel adds children to its list meanwhile, so that is read before the cgroup and after it. */
int cgroup_filter_follow(const struct ftrace *ftrace, struct idset *added)
{
	struct idset outside __cleanup(idset_clear) = {};
	struct idset traced __cleanup(idset_clear) = {};
	int err = pid_lists_read(ftrace, &outside);

	if (!err)
		err = add_members(ftrace, added);
	if (!err)
		err = pid_lists_read(ftrace, &traced);
	if (err)
		return err;
	remove_all(&outside, added);
	remove_exiting(&outside);
	remove_all(added, &traced);
	remove_exiting(added);

	for (long tid = -1; (tid = idset_next(added, tid + 1)) >= 0;)
		ftrace->target->nr_entered++;
	err = pid_lists_append(ftrace, added);
	return err ? err : exclude(ftrace, &outside);
}

void cgroup_filter_explain(const struct target *target)
{
	if (target->nr_entered)
		log_warning(
			"%" PRIu64 " task%s entered the cgroup during the run\n"
			"ftrace takes a moment to follow, so the first calls of each may be missing",
			target->nr_entered, plural(target->nr_entered));
	if (target->nr_left)
		log_warning("%" PRIu64 " task%s left the cgroup during the run\n"
			    "ftrace takes a moment to follow, so some calls may be from outside it",
			    target->nr_left, plural(target->nr_left));
}
