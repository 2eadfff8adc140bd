// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/task_filter.h"

#include "capture/ftrace/cgroup_filter.h"
#include "capture/ftrace/pid_lists.h"
#include "capture/target/tasks.h"
#include "util/log.h"

/* Either list may be empty. To the kernel, an empty @traced means every task. */
static void set_tracer_pids(struct ftrace *ftrace, const char *traced, const char *untraced,
			    bool follow_forks)
{
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++) {
		ftrace_set(ftrace, stream, "options/function-fork", follow_forks ? "1" : "0");
		ftrace_set(ftrace, stream, "set_ftrace_notrace_pid", untraced);
		ftrace_set(ftrace, stream, "set_ftrace_pid", traced);
	}
}

static void set_pids(struct ftrace *ftrace, const char *traced, const char *untraced,
		     bool follow_forks)
{
	set_tracer_pids(ftrace, traced, untraced, follow_forks);
	ftrace_set(ftrace, STREAM_GRAPH, "options/event-fork", follow_forks ? "1" : "0");
	ftrace_set(ftrace, STREAM_GRAPH, "set_event_notrace_pid", untraced);
	ftrace_set(ftrace, STREAM_GRAPH, "set_event_pid", traced);
}

void task_filter_set_self(struct ftrace *ftrace)
{
	set_tracer_pids(ftrace, tracing_path("%d", gettid()).text, "", false);
}

/* The threads and children that inlay makes later inherit their place on the list. */
static int exclude_inlay(struct ftrace *ftrace)
{
	struct writer list __cleanup(writer_clear) = {};
	struct idset tids __cleanup(idset_clear) = {};
	int err = pid_lists_of_inlay(ftrace, &tids);

	if (err)
		return err;
	if (!tasks_format(&list, &tids))
		return -ENOMEM;
	if (!ftrace->support.notrace_pid)
		log_warning("inlay's own calls will be in the trace: "
			    "leaving them out needs Linux 5.7");
	set_pids(ftrace, "", list.data, true);
	return 0;
}

static int include_target(struct ftrace *ftrace, pid_t workload)
{
	struct writer list __cleanup(writer_clear) = {};
	struct idset tids __cleanup(idset_clear) = {};
	struct target *target = ftrace->target;
	int err;

	if (target->kind == TARGET_WORKLOAD)
		err = idset_add(&tids, workload);
	else if (target->kind == TARGET_CGROUP)
		err = cgroup_filter_list(ftrace, &tids);
	else
		err = target_new_tasks(target, &tids);
	if (err)
		return err;
	if (!tasks_format(&list, &tids))
		return -ENOMEM;
	if (!list.len)
		return log_fail(-ESRCH, "the tasks to trace have ended");
	set_pids(ftrace, list.data, "", target->follow_forks);
	return 0;
}

void task_filter_set(struct ftrace *ftrace, pid_t workload)
{
	if (journal_error(ftrace->journal))
		return;
	if (ftrace->target->kind == TARGET_ALL)
		journal_fail(ftrace->journal, exclude_inlay(ftrace));
	else if (ftrace->target->kind == TARGET_WORKLOAD && !workload)
		set_pids(ftrace, "COMMAND_PID", "", ftrace->target->follow_forks);
	else
		journal_fail(ftrace->journal, include_target(ftrace, workload));
}

/* The kernel follows new threads only together with new processes. */
int task_filter_follow_threads(const struct ftrace *ftrace, struct idset *added)
{
	int err;

	if (ftrace->target->kind == TARGET_CGROUP)
		return cgroup_filter_follow(ftrace, added);
	if (ftrace->target->kind != TARGET_TASKS || ftrace->target->follow_forks)
		return 0;
	err = target_new_tasks(ftrace->target, added);
	return err ? err : pid_lists_append(ftrace, added);
}

bool task_filter_has_ended(const struct ftrace *ftrace)
{
	struct idset tids __cleanup(idset_clear) = {};

	if (ftrace->target->kind == TARGET_CGROUP)
		return cgroup_is_removed(ftrace->target->cgroup);
	if (ftrace->target->kind != TARGET_TASKS || pid_lists_read(ftrace, &tids))
		return false;
	for (long tid = -1; (tid = idset_next(&tids, tid + 1)) >= 0;) {
		if (task_is_alive(tid))
			return false;
	}
	return true;
}
