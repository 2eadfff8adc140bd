/* SPDX-License-Identifier: GPL-2.0-only */
/* A cgroup as a target: the tasks in it and in the cgroups below it. Errors are reported here. */
#ifndef INLAY_CAPTURE_TARGET_CGROUP_H
#define INLAY_CAPTURE_TARGET_CGROUP_H

#include "util/containers/idset.h"

struct cgroup;

/* @name is a directory, or a path as /proc/PID/cgroup gives it. */
int cgroup_open(const char *name, struct cgroup **ret);
/* Accepts NULL. */
void cgroup_close(struct cgroup *cgroup);

int cgroup_directory_fd(const struct cgroup *cgroup);
/* Becomes readable when a task may have been moved in, until the next cgroup_add_tasks(). */
int cgroup_event_fd(const struct cgroup *cgroup);
/* Adds those that are in it now. The kernel lists no task that has begun to exit. */
int cgroup_add_tasks(struct cgroup *cgroup, struct idset *tids);
bool cgroup_is_removed(const struct cgroup *cgroup);

#endif
