// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/target.h"

#include "capture/machine.h"
#include "capture/target/tasks.h"
#include "capture/tracefs/file_value.h"
#include "util/log.h"

static int choose_cpus(struct target *target)
{
	const struct idset *wanted = &target->selection->cpus;
	int err = machine_online_cpus(&target->cpus);

	if (err || !wanted->size)
		return err;
	for (long cpu = -1; (cpu = idset_next(wanted, cpu + 1)) >= 0;) {
		if (!idset_has(&target->cpus, cpu))
			return log_fail(-ENODEV, "-C: CPU %ld is not online", cpu);
	}
	for (long cpu = -1; (cpu = idset_next(&target->cpus, cpu + 1)) >= 0;) {
		if (!idset_has(wanted, cpu))
			idset_remove(&target->cpus, cpu);
	}
	return 0;
}

static int require_tasks(const struct idset *ids, const char *option)
{
	for (long id = -1; (id = idset_next(ids, id + 1)) >= 0;) {
		if (access(tracing_path("/proc/%ld", id).text, F_OK))
			return log_fail(-ESRCH, "%s %ld: no such task", option, id);
		if (id == getpid())
			return log_fail(-EINVAL, "%s %ld: inlay does not trace itself", option, id);
	}
	return 0;
}

int target_init(struct target *target, const struct capture_config *config)
{
	const struct selection *selection = config->selection;
	int err = require_tasks(&selection->pids, "-p") ?: require_tasks(&selection->tids, "--tid");

	*target = (struct target){ .selection = selection, .kind = TARGET_ALL };
	if (selection->pids.size || selection->tids.size)
		target->kind = TARGET_TASKS;
	else if (config->workload && !selection->all_tasks && !selection->cpus.size)
		target->kind = TARGET_WORKLOAD;

	return err ?: choose_cpus(target);
}

void target_clear(struct target *target)
{
	idset_clear(&target->cpus);
	idset_clear(&target->late_cpus);
	idset_clear(&target->tids);
}

static int add_selected(const struct selection *selection, struct idset *tids)
{
	int err = 0;

	for (long pid = -1; !err && (pid = idset_next(&selection->pids, pid + 1)) >= 0;)
		err = tasks_add_threads(tids, pid);
	for (long tid = -1; !err && (tid = idset_next(&selection->tids, tid + 1)) >= 0;)
		err = idset_add(tids, tid);
	return err;
}

/* The threads and children that inlay makes later inherit their place on the list. */
static int exclude_inlay(struct setup *setup, bool in_recorder)
{
	struct writer list __cleanup(writer_clear) = {};
	struct idset tids __cleanup(idset_clear) = {};
	int err = tasks_add_threads(&tids, getpid());

	if (!err && in_recorder)
		err = tasks_add_threads(&tids, getppid());
	if (err)
		return err;
	if (!tasks_format(&list, &tids))
		return -ENOMEM;
	return setup_target(setup, &(struct pid_lists){ "", list.data, true });
}

int target_apply(struct target *target, struct setup *setup, pid_t workload)
{
	struct writer list __cleanup(writer_clear) = {};
	struct pid_lists pids = { "COMMAND_PID", "", !target->selection->no_inherit };
	int err;

	if (target->kind == TARGET_ALL)
		return exclude_inlay(setup, !journal_is_dry(setup->journal));
	if (target->kind == TARGET_WORKLOAD && !workload)
		return setup_target(setup, &pids);

	err = target->kind == TARGET_WORKLOAD ? idset_add(&target->tids, workload) :
						add_selected(target->selection, &target->tids);
	if (err)
		return err;
	if (!tasks_format(&list, &target->tids))
		return -ENOMEM;
	/* To the kernel, an empty list means every task. */
	if (!list.len)
		return log_fail(-ESRCH, "the tasks to trace have ended");
	pids.traced = list.data;
	if (target->kind == TARGET_TASKS)
		pids.follow_forks = target->selection->inherit;
	return setup_target(setup, &pids);
}

int target_current(const struct target *target, const struct setup *setup, struct idset *tids)
{
	char *list __cleanup(memory_release) = NULL;
	int err;

	if (target->kind == TARGET_ALL)
		return tasks_add_all(tids);
	err = setting_read(setup->tracing, setup_path(setup, STREAM_GRAPH, "set_ftrace_pid").text,
			   &list);
	if (err)
		return log_fail(err, "cannot read set_ftrace_pid: %s", strerror(-err));
	for (char *rest = list, *line; !err && (line = strsep(&rest, "\n")) && *line;)
		err = idset_add(tids, strtoul(line, NULL, 10));
	return err;
}

/* The kernel follows new threads only together with new processes. */
int target_follow_threads(struct target *target, const struct setup *setup, struct idset *added)
{
	struct writer list __cleanup(writer_clear) = {};
	int err;

	if (target->kind != TARGET_TASKS || target->selection->inherit)
		return 0;
	err = add_selected(target->selection, added);
	for (long tid = -1; !err && (tid = idset_next(added, tid + 1)) >= 0;) {
		if (idset_has(&target->tids, tid))
			idset_remove(added, tid);
		else
			err = idset_add(&target->tids, tid);
	}
	if (err)
		return err;
	if (!tasks_format(&list, added))
		return -ENOMEM;
	err = list.len ? setup_add_pids(setup, list.data) : 0;
	return err ? log_fail(err, "cannot add to set_ftrace_pid: %s", strerror(-err)) : 0;
}

int target_watch_cpus(struct target *target)
{
	struct idset online __cleanup(idset_clear) = {};
	int err = target->selection->cpus.size ? 0 : machine_online_cpus(&online);

	for (long cpu = -1; !err && (cpu = idset_next(&online, cpu + 1)) >= 0;) {
		if (idset_has(&target->cpus, cpu) || idset_has(&target->late_cpus, cpu))
			continue;
		log_warning("CPU %ld came online during the run, and calls on it are not traced\n"
			    "bring it online before inlay starts",
			    cpu);
		err = idset_add(&target->late_cpus, cpu);
	}
	return err;
}

bool target_has_ended(const struct target *target, const struct setup *setup)
{
	struct idset tids __cleanup(idset_clear) = {};

	if (target->kind != TARGET_TASKS || target_current(target, setup, &tids))
		return false;
	for (long tid = -1; (tid = idset_next(&tids, tid + 1)) >= 0;) {
		if (task_is_alive(tid))
			return false;
	}
	return true;
}
