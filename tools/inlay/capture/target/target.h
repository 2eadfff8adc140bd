/* SPDX-License-Identifier: GPL-2.0-only */
/* Which tasks and CPUs a capture traces. Errors are reported here. */
#ifndef INLAY_CAPTURE_TARGET_TARGET_H
#define INLAY_CAPTURE_TARGET_TARGET_H

#include "capture/tracefs/configure.h"

enum target_kind {
	TARGET_WORKLOAD, /* the command, with all that it starts */
	TARGET_TASKS, /* -p and --tid; a command only says how long */
	TARGET_ALL, /* all but inlay */
};

struct target {
	const struct selection *selection;
	enum target_kind kind;
	struct idset cpus;
	struct idset late_cpus; /* those that came online too late, and were warned of */
	struct idset tids; /* all that the kernel was told to trace */
};

/* Refuses tasks and CPUs that do not exist. Clear @target after a failure too. */
int target_init(struct target *target, const struct capture_config *config);
void target_clear(struct target *target);

/* Calls setup_target(). A @workload of 0 is one that has yet to be started, as in a dry run. */
int target_apply(struct target *target, struct setup *setup, pid_t workload);
/* Adds the tasks that the kernel traces at this moment. */
int target_current(const struct target *target, const struct setup *setup, struct idset *tids);
/* Has the new threads of -p traced too, and adds them to @added. */
int target_follow_threads(struct target *target, const struct setup *setup, struct idset *added);
/* Warns, once for each, of the CPUs that have come online since target_init(). */
int target_watch_cpus(struct target *target);
/* Whether the tasks of -p and --tid have all ended. */
bool target_has_ended(const struct target *target, const struct setup *setup);

#endif
