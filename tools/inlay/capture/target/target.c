// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/target.h"

#include "capture/machine.h"
#include "capture/target/tasks.h"
#include "capture/tracefs/tracing.h"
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
	int err;

	*target = (struct target){ .selection = selection, .kind = TARGET_ALL };
	if (selection->pids.size || selection->tids.size) {
		target->kind = TARGET_TASKS;
		target->follow_forks = selection->inherit;
	} else if (selection->cgroup) {
		target->kind = TARGET_CGROUP;
		target->follow_forks = true;
		err = cgroup_open(selection->cgroup, &target->cgroup);
		if (err)
			return err;
	} else if (config->workload && !selection->all_tasks && !selection->cpus.size) {
		target->kind = TARGET_WORKLOAD;
		target->follow_forks = !selection->no_inherit;
	}

	err = require_tasks(&selection->pids, "-p");
	if (err)
		return err;
	err = require_tasks(&selection->tids, "--tid");
	if (err)
		return err;
	return choose_cpus(target);
}

void target_clear(struct target *target)
{
	idset_clear(&target->cpus);
	idset_clear(&target->late_cpus);
	idset_clear(&target->tids);
	idset_clear(&target->outside);
	cgroup_close(take(target->cgroup));
}

int target_new_tasks(struct target *target, struct idset *added)
{
	const struct selection *selection = target->selection;
	struct idset now __cleanup(idset_clear) = {};
	int err = 0;

	for (long pid = -1; !err && (pid = idset_next(&selection->pids, pid + 1)) >= 0;)
		err = tasks_add_threads(&now, pid);
	for (long tid = -1; !err && (tid = idset_next(&selection->tids, tid + 1)) >= 0;)
		err = idset_add(&now, tid);
	for (long tid = -1; !err && (tid = idset_next(&now, tid + 1)) >= 0;) {
		if (!idset_has(&target->tids, tid) &&
		    (idset_add(&target->tids, tid) || idset_add(added, tid)))
			return -ENOMEM;
	}
	return err;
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
