// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/tasks.h"

#include <errno.h>
#include <glob.h>

#include "capture/tracefs/tracing.h"
#include "util/containers/array.h"
#include "util/io/file.h"
#include "util/log.h"

/* In /proc/PID/stat. */
#define FLAGS_AFTER_NAME 7
#define PF_EXITING 0x4

static bool means_gone(int errnum)
{
	return errnum == ENOENT || errnum == ESRCH;
}

bool task_is_alive(pid_t tid)
{
	char *stat __cleanup(memory_release) = NULL;
	ssize_t len = file_read_all(tracing_path("/proc/%d/stat", tid).text, &stat);
	const char *after_name = len > 0 ? strrchr(stat, ')') : NULL;

	if (len < 0)
		return !means_gone(-len);
	return after_name && after_name[1] && after_name[2] != 'Z' && after_name[2] != 'X';
}

bool task_is_exiting(pid_t tid)
{
	char *stat __cleanup(memory_release) = NULL;
	ssize_t len = file_read_all(tracing_path("/proc/%d/stat", tid).text, &stat);
	const char *field = len > 0 ? strrchr(stat, ')') : NULL;

	for (int i = 0; field && i < FLAGS_AFTER_NAME; i++)
		field = strchr(field + 1, ' ');
	return !field || strtoul(field, NULL, 10) & PF_EXITING;
}

/* Tells glob() whether to give up. A /proc with hidepid refuses the tasks of others. */
static int report_unreadable(const char *path, int errnum)
{
	if (means_gone(errnum) || errnum == EACCES || errnum == EPERM)
		return 0;
	log_error("cannot read %s: %s", path, strerror(errnum));
	return 1;
}

static int add_matching(struct idset *tids, const char *pattern)
{
	glob_t found __cleanup(globfree) = {};
	int result = glob(pattern, GLOB_NOSORT, report_unreadable, &found);
	int err = result == GLOB_NOSPACE ? -ENOMEM : 0;

	if (result == GLOB_ABORTED)
		return -EIO;
	for (size_t i = 0; !err && i < found.gl_pathc; i++)
		err = idset_add(tids, strtoul(basename(found.gl_pathv[i]), NULL, 10));
	return err;
}

int tasks_add_threads(struct idset *tids, pid_t pid)
{
	return add_matching(tids, tracing_path("/proc/%d/task/[0-9]*", pid).text);
}

int tasks_add_all(struct idset *tids)
{
	return add_matching(tids, "/proc/[0-9]*/task/[0-9]*");
}

int tasks_add_lines(struct idset *tids, char *list)
{
	int err = 0;

	for (char *rest = list, *line; !err && (line = strsep(&rest, "\n")) && *line;)
		err = idset_add(tids, strtoul(line, NULL, 10));
	return err;
}

const char *tasks_format(struct writer *out, const struct idset *tids)
{
	for (long tid = -1; (tid = idset_next(tids, tid + 1)) >= 0;)
		writer_printf(out, out->len ? " %ld" : "%ld", tid);
	return writer_string(out);
}

static bool describe_task(pid_t tid, struct part_task *task)
{
	static const char key[] = "\nTgid:";
	char *status __cleanup(memory_release) = NULL;
	char *comm __cleanup(memory_release) = NULL;
	const char *tgid = NULL;

	if (file_read_all(tracing_path("/proc/%d/status", tid).text, &status) > 0)
		tgid = strstr(status, key);
	if (file_read_all(tracing_path("/proc/%d/comm", tid).text, &comm) <= 0)
		return false;
	*task = (struct part_task){ tid, tgid ? strtol(tgid + strlen(key), NULL, 10) : 0 };
	memcpy(task->comm, comm, min(strlen(comm) - 1, sizeof(task->comm) - 1));
	return true;
}

pid_t task_process(pid_t tid)
{
	struct part_task task;

	return describe_task(tid, &task) && task.tgid ? task.tgid : tid;
}

/* Its first thread may have ended long before the others. */
bool process_is_alive(pid_t pid)
{
	struct idset tids __cleanup(idset_clear) = {};

	if (task_is_alive(pid) || tasks_add_threads(&tids, pid))
		return true;
	for (long tid = -1; (tid = idset_next(&tids, tid + 1)) >= 0;) {
		if (task_is_alive(tid))
			return true;
	}
	return false;
}

int tasks_write(struct part_writer *part, const struct idset *tids)
{
	struct part_task *tasks __cleanup(memory_release) = NULL;
	size_t count = 0, capacity = 0;

	for (long tid = -1; (tid = idset_next(tids, tid + 1)) >= 0;) {
		if (array_reserve(&tasks, &capacity, count + 1))
			return -ENOMEM;
		count += describe_task(tid, &tasks[count]);
	}
	return part_write_tasks(part, tasks, count);
}
