// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/pid_lists.h"

#include "capture/target/tasks.h"
#include "util/log.h"

int pid_lists_of_inlay(const struct ftrace *ftrace, struct idset *tids)
{
	int err = tasks_add_threads(tids, getpid());

	/* A dry run has no recorder process. */
	return err || journal_is_dry(ftrace->journal) ? err : tasks_add_threads(tids, getppid());
}

int pid_lists_read(const struct ftrace *ftrace, struct idset *tids)
{
	char *list __cleanup(memory_release) = NULL;
	int err;

	if (ftrace->target->kind == TARGET_ALL)
		return tasks_add_all(tids);
	err = file_value_read(ftrace->tracing,
			      ftrace_path(ftrace, STREAM_GRAPH, "set_ftrace_pid").text, &list);
	return err ? err : tasks_add_lines(tids, list);
}

/* Each write waits for an RCU grace period, so the calls come before the events. */
int pid_lists_append(const struct ftrace *ftrace, const struct idset *tids)
{
	struct writer list __cleanup(writer_clear) = {};
	int err = 0;

	if (!tasks_format(&list, tids))
		return -ENOMEM;
	if (!list.len)
		return 0;
	for (unsigned int stream = ftrace->nr_streams; !err && stream--;)
		err = tracing_append(ftrace->tracing,
				     ftrace_path(ftrace, stream, "set_ftrace_pid").text, list.data);
	if (!err)
		err = tracing_append(ftrace->tracing,
				     ftrace_path(ftrace, STREAM_GRAPH, "set_event_pid").text,
				     list.data);
	return err ? log_fail(err, "cannot add to set_ftrace_pid: %s", strerror(-err)) : 0;
}
