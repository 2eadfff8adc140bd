/* SPDX-License-Identifier: GPL-2.0-only */
/* Which tasks and CPUs a capture is about, whatever records them. Errors are reported here. */
#ifndef INLAY_CAPTURE_TARGET_TARGET_H
#define INLAY_CAPTURE_TARGET_TARGET_H

#include "capture/config.h"
#include "capture/target/cgroup.h"

enum target_kind {
	TARGET_WORKLOAD, /* the command, with all that it starts */
	TARGET_TASKS, /* -p and --tid; a command only says how long */
	TARGET_CGROUP, /* here too */
	TARGET_ALL, /* all but inlay */
};

struct target {
	const struct selection *selection;
	enum target_kind kind;
	bool follow_forks; /* the children of its tasks belong to it */
	struct idset cpus;
	struct idset late_cpus; /* those that came online too late, and were warned of */
	struct idset tids; /* all that target_new_tasks() has told of */

	struct cgroup *cgroup;
	/* For ftrace, which has to be told who is in it. */
	struct idset outside; /* the tasks that have left, and still live */
	uint64_t nr_entered, nr_left;
};

/* Refuses tasks and CPUs that do not exist. Clear @target after a failure too. */
int target_init(struct target *target, const struct capture_config *config);
void target_clear(struct target *target);

/* Adds the threads of -p and --tid that no earlier call has told of. */
int target_new_tasks(struct target *target, struct idset *added);
/* Warns, once for each, of the CPUs that have come online since target_init(). */
int target_watch_cpus(struct target *target);

#endif
