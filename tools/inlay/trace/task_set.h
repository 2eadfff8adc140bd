/* SPDX-License-Identifier: GPL-2.0-only */
/* The tasks whose samples are wanted, kept up to date as they fork. */
#ifndef INLAY_TRACE_TASK_SET_H
#define INLAY_TRACE_TASK_SET_H

#include "trace/sample.h"
#include "trace/selection.h"

struct task_set {
	bool everything;
	bool inherit; /* the tasks that a member makes join it */
	struct idset processes, threads;
};

/* Takes -p, --tid and --inherit. Without the first two, the set is everything. */
int task_set_init(struct task_set *set, const struct selection *selection);
void task_set_clear(struct task_set *set);

bool task_set_has(const struct task_set *set, int32_t pid, int32_t tgid);
/* Call it for each SAMPLE_FORK, in order. */
int task_set_follow(struct task_set *set, const struct sample *fork);

#endif
